package kemudi.node.pods.pressure;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Volume;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.volumes.PodFolders;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Footprint;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.PodGroups;

/// Measures what pods use.
public record Meter(
    Gauges gauges, ContainerRuntime runtime, PodGroups groups, PodFolders folders, LogFiles logs) {
  List<Use> measure(Signal signal, List<Situation> situations) {
    if (signal.isOnDisk()) {
      return onDisk(signal, situations);
    }
    ToLongFunction<PodGroups.Group> reading =
        signal == Signal.MEMORY ? groups::workingSet : groups::tasks;
    return situations.stream()
        .map(Situation::pod)
        .map(pod -> Use.of(pod, reading.applyAsLong(Allowances.group(pod))))
        .toList();
  }

  private List<Use> onDisk(Signal signal, List<Situation> situations) {
    List<Path> all =
        situations.stream()
            .map(Situation::pod)
            .flatMap(
                pod ->
                    Stream.concat(
                        emptyDirs(pod).values().stream(), logFolders(pod).values().stream()))
            .toList();
    Map<Path, Long> sizes = gauges.sizes(signal, all);
    Map<String, Footprint> layers = runtime.layers();
    List<Use> uses = new ArrayList<>();
    for (Situation situation : situations) {
      Map<String, Long> containers = sized(logFolders(situation.pod()), sizes);
      for (Instance run : situation.observed().alive()) {
        Footprint layer = layers.getOrDefault(run.id(), new Footprint(0, 0));
        containers.merge(
            run.name(), signal == Signal.DISK ? layer.bytes() : layer.inodes(), Long::sum);
      }
      uses.add(Use.onDisk(situation.pod(), containers, sized(emptyDirs(situation.pod()), sizes)));
    }
    return uses;
  }

  private Map<String, Path> emptyDirs(Pod pod) {
    return pod.spec().volumes().stream()
        .filter(volume -> volume.emptyDir() != null && volume.emptyDirOrEmpty().medium().isEmpty())
        .collect(
            Collectors.toMap(
                Volume::name,
                volume -> folders.emptyDir(pod.uid(), volume.name()),
                (first, _) -> first));
  }

  private Map<String, Path> logFolders(Pod pod) {
    return Member.allOf(pod).stream()
        .collect(
            Collectors.toMap(
                Member::name,
                member -> logs.folder(pod).resolve(member.name()),
                (first, _) -> first));
  }

  private static Map<String, Long> sized(Map<String, Path> named, Map<Path, Long> sizes) {
    Map<String, Long> sized = new HashMap<>();
    named.forEach((name, folder) -> sized.put(name, sizes.getOrDefault(folder, 0L)));
    return sized;
  }
}
