package kemudi.app.doctor.workloads;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.batch.Job;
import kemudi.model.api.meta.Condition;
import kemudi.model.workload.StatusConditions;

/// Whether a Job has given up.
///
/// @param ofPods what is wrong with its pods, which is then the root of that
record JobCheck(Job job, List<Finding> ofPods) implements Check {
  static boolean hasEnded(Job job) {
    return Stream.of("Complete", "SuccessCriteriaMet", "Failed", "FailureTarget")
        .anyMatch(type -> StatusConditions.isTrue(job, type));
  }

  /// A Job takes minutes to give up. One failure may be chance, but not two with no success.
  static boolean keepsFailing(Job job) {
    return !hasEnded(job) && job.status().failed() >= 2 && job.status().succeeded() == 0;
  }

  static Optional<Condition> failure(Job job) {
    return StatusConditions.find(job, "Failed").filter(failed -> failed.status().equals("True"));
  }

  @Override
  public String label() {
    return "job";
  }

  @Override
  public Verdict examine() {
    Optional<Condition> failure = failure(job);
    if (failure.isEmpty()) {
      return hasEnded(job)
          ? new Verdict.Sound("it has ended")
          : new Verdict.Underway(
              job.spec().suspendOr(false)
                  ? "it is suspended"
                  : job.status().succeeded() + " pods have succeeded");
    }
    Suspect suspect = Suspect.of(job);
    Finding failed =
        WorkloadCode.JOB_FAILED.at(
            suspect,
            "Job %s has failed (%s): %s"
                .formatted(
                    job.name(), failure.get().reason(), Words.sentence(failure.get().message())),
            failure.get().reason().equals("DeadlineExceeded")
                ? "Raise activeDeadlineSeconds, and create " + suspect + " anew."
                : "Create "
                    + suspect
                    + " anew, with restartPolicy Never so that the pods that fail stay to be examined.");
    return Verdict.broken(ofPods.isEmpty() ? failed : ofPods.getFirst().causing(failed));
  }
}
