package kemudi.node.usage;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.node.kernel.GroupReader;
import kemudi.node.kernel.KernelFiles;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.PodGroups;
import kemudi.node.runtime.Sandbox;

/// Takes a [Sample]. It asks only the kernel, so it answers while the runtime does not.
///
/// @param reports how each of the node's pods was last seen
record Sampler(
    String nodeName,
    GroupReader reader,
    PodGroups groups,
    Supplier<List<Report>> reports,
    InstantSource clock) {

  Sample take() {
    return new Sample(
        clock.instant(),
        host(),
        reports.get().stream()
            .flatMap(report -> pod(report.situation()).stream())
            .sorted(Comparator.comparing(each -> each.pod().key().toString()))
            .toList());
  }

  private Sample.Host host() {
    Path proc = reader.root().resolve("proc");
    List<List<String>> stat = KernelFiles.rows(proc.resolve("stat"));
    return new Sample.Host(
        nodeName,
        Instant.ofEpochSecond(KernelFiles.counters(proc.resolve("stat")).applyAsLong("btime")),
        stat.stream().filter(row -> row.getFirst().matches("cpu[0-9]+")).count(),
        KernelFiles.counters(proc.resolve("meminfo")).applyAsLong("MemTotal:") << 10,
        reader
            .read(GroupReader.TOP)
            .orElseThrow(() -> ApiException.internal("the machine's cgroups are not mounted")),
        Traffic.seenBy(proc.resolve("self")));
  }

  private Optional<Sample.OfPod> pod(Situation situation) {
    Optional<Sandbox> sandbox = situation.observed().readySandbox();
    if (sandbox.isEmpty()) {
      return Optional.empty();
    }
    Pod pod = situation.pod();
    String id = groups.parent(new PodGroups.Group(pod.uid(), Demands.qosClass(pod)));
    List<String> children = reader.children(id);
    List<Traffic> network =
        named(children, sandbox.get().id())
            .filter(_ -> !pod.spec().hostNetwork())
            .flatMap(reader::anyProcess)
            .map(Traffic::seenBy)
            .orElse(List.of());
    List<Sample.OfContainer> containers =
        situation.observed().alive().stream()
            .flatMap(run -> container(run, children).stream())
            .sorted(Comparator.comparing(each -> each.run().name()))
            .toList();
    return reader
        .read(id)
        .map(usage -> new Sample.OfPod(pod, situation.startTime(), usage, network, containers));
  }

  private Optional<Sample.OfContainer> container(Instance run, List<String> groups) {
    return named(groups, run.id())
        .flatMap(reader::read)
        .flatMap(usage -> run.startedAt().map(at -> new Sample.OfContainer(run, at, usage)));
  }

  /// A runtime names a group `ID`, or under systemd something like `cri-containerd-ID.scope`.
  private static Optional<String> named(List<String> groups, String id) {
    return groups.stream()
        .filter(group -> group.endsWith(id) || group.endsWith(id + ".scope"))
        .filter(group -> !group.contains("conmon")) // CRI-O's watcher of the container
        .findFirst();
  }
}
