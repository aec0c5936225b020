package kemudi.app.doctor.pods;

import java.time.Instant;
import java.util.List;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.PodFacts;

/// Everything between a pod's creation and its readiness.
public final class PodWalk {
  private PodWalk() {}

  public static Trail of(Sight sight, Pod pod) {
    Patient patient = new Patient(sight, pod);
    String title = "pod/" + pod.name() + " in " + pod.namespace();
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
}
