package kemudi.server.controllers.jobs;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import kemudi.model.api.batch.Job;
import kemudi.model.api.batch.JobStatus;
import kemudi.model.api.batch.UncountedTerminatedPods;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.StatusConditions;

/// Brings a Job's counts up to date with its pods.
///
/// @param status with the new counters, indexes and uncounted pods
/// @param release the pods that lose their finalizer once that status is stored
/// @param held by index, each failed pod that keeps its finalizer until another has its count
record Tally(
    JobStatus status,
    BitSet completed,
    BitSet failedIndexes,
    List<Pod> release,
    Map<Integer, Pod> held) {
  static Tally of(Job job, List<Pod> pods) {
    List<Pod> tracked = pods.stream().filter(JobPods::isTracked).toList();
    int completions = JobFacts.isIndexed(job) ? job.spec().completionsOr(0) : 0;
    BitSet completed = Indexes.parse(job.status().completedIndexes(), completions);
    BitSet lost = Indexes.parse(job.status().failedIndexesOr(""), completions);
    Predicate<Pod> open =
        pod ->
            JobPods.index(pod) >= 0
                && JobPods.index(pod) < completions
                && !completed.get(JobPods.index(pod))
                && !lost.get(JobPods.index(pod));
    tracked.stream()
        .filter(JobPods::hasSucceeded)
        .filter(open)
        .map(JobPods::index)
        .toList()
        .forEach(completed::set);
    tracked.stream()
        .filter(open)
        .filter(pod -> failsItsIndex(job, pod))
        .map(JobPods::index)
        .toList()
        .forEach(lost::set);

    boolean failing = StatusConditions.isTrue(job, JobFacts.FAILING);
    boolean ending =
        failing || StatusConditions.isTrue(job, JobFacts.SUCCEEDING) || job.isDeleting();
    boolean perIndex = job.spec().backoffLimitPerIndex() != null;
    Map<Integer, Pod> held = new HashMap<>();
    if (perIndex && !ending) {
      tracked.stream()
          .filter(open)
          .forEach(
              pod ->
                  held.merge(
                      JobPods.index(pod),
                      pod,
                      (one, other) ->
                          JobPods.attempt(one) >= JobPods.attempt(other) ? one : other));
      held.values().removeIf(pod -> !JobPods.hasFailed(job, pod));
    }
    List<Pod> release =
        tracked.stream()
            .filter(
                pod ->
                    ending
                        || JobPods.hasSucceeded(pod)
                        || (JobPods.hasFailed(job, pod)
                            && !pod.equals(held.get(JobPods.index(pod)))))
            .toList();

    JobStatus status = count(job, tracked, release, failing);
    if (JobFacts.isIndexed(job)) {
      status =
          status
              .withSucceeded(completed.cardinality())
              .withCompletedIndexes(Indexes.format(completed));
    }
    return new Tally(
        perIndex ? status.withFailedIndexes(Indexes.format(lost)) : status,
        completed,
        lost,
        release,
        held);
  }

  private static boolean failsItsIndex(Job job, Pod pod) {
    Integer limit = job.spec().backoffLimitPerIndex();
    return limit != null
        && JobPods.hasFailed(job, pod)
        && !FailurePolicy.ignores(job, pod)
        && (JobPods.earlierFailures(pod) >= limit
            || FailurePolicy.match(job, pod, "FailIndex").isPresent());
  }

  /// Counts the listed pods that have lost their finalizer, and lists those that are about to.
  private static JobStatus count(Job job, List<Pod> tracked, List<Pod> release, boolean failing) {
    Set<String> still = tracked.stream().map(Pod::uid).collect(Collectors.toSet());
    UncountedTerminatedPods before = job.status().uncountedTerminatedPodsOrEmpty();
    Set<String> succeeded = new LinkedHashSet<>(before.succeeded());
    Set<String> failed = new LinkedHashSet<>(before.failed());
    succeeded.retainAll(still);
    failed.retainAll(still);
    JobStatus counted =
        job.status()
            .withSucceeded(job.status().succeeded() + before.succeeded().size() - succeeded.size())
            .withFailed(job.status().failed() + before.failed().size() - failed.size());
    for (Pod pod : release) {
      if (succeeded.contains(pod.uid()) || failed.contains(pod.uid())) {
        continue;
      }
      if (JobPods.hasSucceeded(pod)) {
        if (!JobFacts.isIndexed(job)) {
          succeeded.add(pod.uid());
        }
      } else if ((failing || JobPods.hasFailed(job, pod)) && !FailurePolicy.ignores(job, pod)) {
        failed.add(pod.uid());
      }
    }
    return counted.withUncountedTerminatedPods(
        UncountedTerminatedPods.EMPTY
            .withSucceeded(List.copyOf(succeeded))
            .withFailed(List.copyOf(failed)));
  }

  int successes() {
    return status.succeeded() + status.uncountedTerminatedPodsOrEmpty().succeeded().size();
  }

  long failures(Job job) {
    return held.values().stream().filter(pod -> !FailurePolicy.ignores(job, pod)).count()
        + status.failed()
        + status.uncountedTerminatedPodsOrEmpty().failed().size();
  }
}
