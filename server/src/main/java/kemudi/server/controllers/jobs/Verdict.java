package kemudi.server.controllers.jobs;

import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.batch.Job;
import kemudi.model.api.batch.JobSpec;
import kemudi.model.api.batch.SuccessPolicyRule;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// Decides whether a Job has succeeded or failed. Its pods may still be running.
final class Verdict {
  private Verdict() {}

  /// A `FailureTarget` or `SuccessCriteriaMet` condition, or none while the Job goes on.
  static Optional<Condition> of(Job job, List<Pod> pods, Tally tally, Instant now) {
    return failure(job, pods, tally, now).or(() -> success(job, pods, tally));
  }

  static Optional<Instant> deadline(Job job) {
    Long seconds = job.spec().activeDeadlineSeconds();
    return Optional.ofNullable(job.status().startTime())
        .filter(_ -> !job.spec().suspendOr(false))
        .flatMap(
            start ->
                Optional.ofNullable(seconds)
                    .map(limit -> start.plusSeconds(Math.min(limit, Integer.MAX_VALUE))));
  }

  private static Optional<Condition> failure(Job job, List<Pod> pods, Tally tally, Instant now) {
    JobSpec spec = job.spec();
    Optional<FailurePolicy.Match> fatal =
        pods.stream()
            .filter(pod -> JobPods.isTracked(pod) && JobPods.hasFailed(job, pod))
            .flatMap(pod -> FailurePolicy.match(job, pod, "FailJob").stream())
            .findFirst();
    int lost = tally.failedIndexes().cardinality();
    if (fatal.isPresent()) {
      return failing("PodFailurePolicy", fatal.get().message());
    } else if (tally.failures(job) > spec.backoffLimitOr(6) || restartedTooOften(spec, pods)) {
      return failing("BackoffLimitExceeded", "Job has reached the specified backoff limit");
    } else if (deadline(job).filter(limit -> !now.isBefore(limit)).isPresent()) {
      return failing("DeadlineExceeded", "Job was active longer than specified deadline");
    } else if (lost > spec.maxFailedIndexesOr(Integer.MAX_VALUE)) {
      return failing(
          "MaxFailedIndexesExceeded",
          "Job has exceeded the specified maximal number of failed indexes");
    } else if (lost > 0 && lost + tally.successes() >= spec.completionsOr(0)) {
      return failing("FailedIndexes", "Job has failed indexes");
    }
    return Optional.empty();
  }

  private static boolean restartedTooOften(JobSpec spec, List<Pod> pods) {
    return spec.template().spec().restartPolicy().equals("OnFailure")
        && pods.stream()
                .filter(pod -> !PodFacts.isFinished(pod))
                .flatMap(JobPods::containers)
                .mapToInt(ContainerStatus::restartCount)
                .sum()
            >= Math.max(1, spec.backoffLimitOr(6));
  }

  private static Optional<Condition> success(Job job, List<Pod> pods, Tally tally) {
    List<SuccessPolicyRule> rules = job.spec().successPolicyOrEmpty().rules();
    for (int i = 0; i < rules.size(); i++) {
      if (isMet(rules.get(i), tally.completed(), job.spec().completionsOr(0))) {
        return succeeding("SuccessPolicy", "Matched rules at index " + i);
      }
    }
    return tally.successes() >= job.spec().completionsOr(1)
            && pods.stream().noneMatch(PodFacts::isActive)
        ? succeeding("CompletionsReached", "Reached expected number of succeeded pods")
        : Optional.empty();
  }

  private static boolean isMet(SuccessPolicyRule rule, BitSet completed, int completions) {
    if (rule.succeededIndexes() == null) {
      return completed.cardinality() >= rule.succeededCountOr(Integer.MAX_VALUE);
    }
    BitSet named = Indexes.parse(rule.succeededIndexesOr(""), completions);
    int needed = rule.succeededCountOr(named.cardinality());
    named.and(completed);
    return needed > 0 && named.cardinality() >= needed;
  }

  private static Optional<Condition> failing(String reason, String message) {
    return Optional.of(StatusConditions.of(JobFacts.FAILING, "True", reason, message));
  }

  private static Optional<Condition> succeeding(String reason, String message) {
    return Optional.of(StatusConditions.of(JobFacts.SUCCEEDING, "True", reason, message));
  }
}
