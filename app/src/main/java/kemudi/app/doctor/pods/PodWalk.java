package kemudi.app.doctor.pods;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Pod;
import kemudi.model.net.Ports;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// Everything between a pod's creation and its readiness.
public final class PodWalk {
  private PodWalk() {}

  public static Trail of(Sight sight, Pod pod) {
    Patient patient = new Patient(sight, pod);
    String title = title(pod);
    if (pod.isDeleting()) {
      return sight.walk(title, List.of(new DeletionCheck(patient)));
    }
    if (PodFacts.isFinished(pod)) {
      return sight.walk(title, List.of(new EndCheck(patient)));
    }
    if (patient.node().isEmpty()) {
      return sight.walk(title, List.of(new ScheduleCheck(patient), new VolumeCheck(patient)));
    }
    return sight.walk(
        title,
        List.of(
            new ScheduleCheck(patient),
            new NodeCheck(patient),
            new VolumeCheck(patient),
            new ImageCheck(patient),
            new ConfigCheck(patient),
            new StartCheck(patient),
            new ProbeCheck(patient),
            new ExitCheck(patient)));
  }

  /// Whether the pod's own status shows that all is well, which costs no question. Only a tag that
  /// has moved can be wrong with such a pod.
  public static boolean looksWell(Pod pod, Instant now) {
    return pod.status().phase().equals("Succeeded")
        || (PodFacts.isReady(pod)
            && !pod.isDeleting()
            && Part.allOf(pod).stream().allMatch(part -> part.failure(pod, now).isEmpty()));
  }

  /// Whether its status shows more than that it is not ready yet.
  public static boolean showsSymptom(Pod pod, Instant now) {
    return pod.status().phase().equals("Failed")
        || StatusConditions.status(pod, "PodScheduled").equals("False")
        || Part.allOf(pod).stream()
            .anyMatch(part -> part.isRefused() || part.failure(pod, now).isPresent());
  }

  /// When one of its conditions last turned.
  public static Instant lastChange(Pod pod) {
    return pod.status().conditions().stream()
        .map(condition -> condition.lastTransitionTimeOr(Instant.EPOCH))
        .max(Comparator.naturalOrder())
        .orElse(pod.metadata().creationTimestampOr(Instant.EPOCH));
  }

  /// Of these pods, the ready ones that run an old image of the cluster's own registry. It asks
  /// once for each image that runs in a namespace, and troubles no outside registry.
  public static List<Trail> ofMovedTags(Sight sight, List<Pod> pods) {
    Set<List<String>> asked = new HashSet<>();
    List<Patient> patients = new ArrayList<>();
    for (Pod pod : pods) {
      List<Part> kept = Part.allOf(pod).stream().filter(ImageCheck::couldBeStale).toList();
      List<String> images =
          Stream.concat(
                  Stream.of(pod.namespace()),
                  kept.stream()
                      .flatMap(part -> Stream.of(part.spec().image(), part.status().imageID())))
              .toList();
      if (PodFacts.isActive(pod)
          && PodFacts.isReady(pod)
          && !kept.isEmpty()
          && kept.stream()
              .allMatch(part -> part.spec().image().contains(":" + Ports.REGISTRY + "/"))
          && asked.add(images)) {
        patients.add(new Patient(sight, pod));
      }
    }
    return sight
        .each(
            patients,
            (Patient patient) -> sight.walk(title(patient.pod()), List.of(new ImageCheck(patient))))
        .stream()
        .filter(trail -> !trail.findings().isEmpty())
        .toList();
  }

  private static String title(Pod pod) {
    return "pod/" + pod.name() + " in " + pod.namespace();
  }
}
