package kemudi.app.doctor.pods;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.Pod;

/// Whether a pod that is being deleted goes.
record DeletionCheck(Patient patient) implements Check {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /// A pod's deletion time is the end of its grace period.
  static boolean isOverdue(Pod pod, Instant now) {
    return pod.metadata().deletionTimestampOr(now).plus(PATIENCE).isBefore(now);
  }

  @Override
  public String label() {
    return "deletion";
  }

  @Override
  public Verdict examine() {
    if (!isOverdue(patient.pod(), patient.sight().now())) {
      return new Verdict.Underway("it is being deleted");
    }
    if (!patient.node().isEmpty()
        && new NodeCheck(patient).examine() instanceof Verdict.Broken broken) {
      return broken;
    }
    List<String> finalizers = patient.pod().metadata().finalizers();
    return Verdict.broken(
        finalizers.isEmpty()
            ? patient.finding(
                PodCode.DELETION_STUCK,
                "The pod's grace period is over, and node "
                    + patient.node()
                    + " has not said that it has ended.",
                "Run `kemudi doctor` on " + patient.node() + ".")
            : patient.finding(
                PodCode.DELETION_STUCK,
                "The pod stays until the finalizer %s is taken away, and whatever set it has not done so."
                    .formatted(Words.list(finalizers)),
                patient
                    .suspect()
                    .kubectl(
                        "patch",
                        "--type=merge",
                        "-p",
                        Patches.without("metadata.finalizers").toString())));
  }
}
