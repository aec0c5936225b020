package kemudi.server.controllers.jobs;

import java.time.Instant;
import java.util.Optional;
import kemudi.model.api.batch.Job;
import kemudi.model.api.meta.Condition;
import kemudi.model.workload.StatusConditions;

/// What follows from a Job's conditions.
final class JobFacts {
  static final String COMPLETE = "Complete";
  static final String FAILED = "Failed";
  static final String SUCCEEDING = "SuccessCriteriaMet";
  static final String FAILING = "FailureTarget";

  private JobFacts() {}

  static Optional<Condition> holding(Job job, String type) {
    return StatusConditions.find(job, type).filter(condition -> condition.status().equals("True"));
  }

  /// Its `Complete` or `Failed` condition, once it has finished.
  static Optional<Condition> end(Job job) {
    return holding(job, COMPLETE).or(() -> holding(job, FAILED));
  }

  static boolean isOurs(Job job) {
    return job.spec()
        .managedByOr("kubernetes.io/job-controller")
        .equals("kubernetes.io/job-controller");
  }

  static boolean isIndexed(Job job) {
    return job.spec().completionModeOr("").equals("Indexed");
  }

  static Job with(Job job, Condition condition, Instant now) {
    Job changed = StatusConditions.set(job, condition, now);
    return changed.equals(job)
        ? job
        : changed.editStatus(
            status ->
                status.editEachOfConditions(
                    each ->
                        each.type().equals(condition.type()) ? each.withLastProbeTime(now) : each));
  }
}
