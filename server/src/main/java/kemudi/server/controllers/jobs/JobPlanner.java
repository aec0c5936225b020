package kemudi.server.controllers.jobs;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.control.Next;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.replicas.DeletionOrder;

/// Decides one pass over a Job that has not finished.
final class JobPlanner {
  private static final Backoff RETRY = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(10));
  private static final int MOST_PER_PASS = 500;
  private static final String SUSPENDED = "Suspended";

  private final Job job;
  private final List<Pod> pods;
  private final List<Pod> active;
  private final List<Pod> terminating;
  private final Tally tally;
  private final Instant now;
  private Next next = Next.DONE;

  private JobPlanner(Job job, List<Pod> pods, Instant now) {
    this.job = job;
    this.pods = pods;
    this.now = now;
    active = pods.stream().filter(PodFacts::isActive).toList();
    terminating =
        pods.stream().filter(pod -> pod.isDeleting() && !PodFacts.isFinished(pod)).toList();
    tally = Tally.of(job, pods);
  }

  static JobPlan plan(Job job, List<Pod> pods, Instant now) {
    Optional<Condition> decided =
        JobFacts.holding(job, JobFacts.FAILING)
            .or(() -> JobFacts.holding(job, JobFacts.SUCCEEDING));
    return decided
        .map(verdict -> new JobPlanner(job, pods, now).end(verdict))
        .orElseGet(() -> new JobPlanner(clocked(job, now), pods, now).run());
  }

  /// The deadline runs from the start, and anew from each resumption.
  private static Job clocked(Job job, Instant now) {
    if (job.spec().suspendOr(false)) {
      return JobFacts.with(
          job, StatusConditions.of(SUSPENDED, "True", "JobSuspended", "Job suspended"), now);
    } else if (StatusConditions.isTrue(job, SUSPENDED)) {
      return JobFacts.with(
              job, StatusConditions.of(SUSPENDED, "False", "JobResumed", "Job resumed"), now)
          .editStatus(status -> status.withStartTime(now));
    }
    return job.editStatus(status -> status.withStartTime(status.startTimeOr(now)));
  }

  private Job counted() {
    return job.withStatus(
        tally
            .status()
            .withActive(active.size())
            .withReady((int) active.stream().filter(PodFacts::isReady).count())
            .withTerminating(terminating.size()));
  }

  /// A Job finishes only when its pods have stopped and are all counted.
  private JobPlan end(Condition verdict) {
    Job reported = counted();
    if (active.isEmpty() && terminating.isEmpty() && tally.release().isEmpty()) {
      boolean complete = verdict.type().equals(JobFacts.SUCCEEDING);
      Instant start = job.status().startTimeOr(now);
      reported =
          JobFacts.with(
                  reported, verdict.withType(complete ? JobFacts.COMPLETE : JobFacts.FAILED), now)
              .editStatus(
                  status ->
                      status
                          .withStartTime(start)
                          .withCompletionTime(
                              !complete ? null : now.isBefore(start) ? start : now));
    }
    return new JobPlan(reported, List.of(), tally.release(), active, List.of(), Next.DONE);
  }

  private JobPlan run() {
    Optional<Condition> verdict = Verdict.of(job, pods, tally, now);
    if (verdict.isPresent() || job.isDeleting()) {
      Job reported =
          verdict.map(condition -> JobFacts.with(counted(), condition, now)).orElse(counted());
      return new JobPlan(reported, List.of(), tally.release(), List.of(), List.of(), Next.DONE);
    }
    Verdict.deadline(job).ifPresent(this::isDue);
    List<Pod> surplus = surplus();
    int missing =
        wanted() - active.size() - (JobPods.waitsForTerminating(job) ? terminating.size() : 0);
    List<Pod> create =
        missing > 0 && surplus.isEmpty() ? newPods(Math.min(missing, MOST_PER_PASS)) : List.of();
    return new JobPlan(
        counted(),
        surplus.isEmpty()
            ? active.stream().filter(pod -> !JobPods.isTracked(pod)).toList()
            : List.of(),
        Stream.concat(tally.release().stream(), surplus.stream()).toList(),
        surplus,
        create,
        next);
  }

  /// Without `completions`, the first success means that the work is handed out.
  private int wanted() {
    int parallelism = job.spec().suspendOr(false) ? 0 : job.spec().parallelismOr(1);
    Integer completions = job.spec().completions();
    int left =
        completions != null
            ? completions - tally.successes()
            : tally.successes() > 0 ? active.size() : parallelism;
    return Math.clamp(left, 0, parallelism);
  }

  private List<Pod> surplus() {
    List<Pod> surplus = new ArrayList<>();
    BitSet taken = settledIndexes();
    int room = wanted();
    for (Pod pod : DeletionOrder.sort(active, List.of(), now).reversed()) {
      int index = JobPods.index(pod);
      if (room == 0
          || (JobFacts.isIndexed(job)
              && (index < 0 || index >= job.spec().completionsOr(0) || taken.get(index)))) {
        surplus.add(pod);
      } else {
        room--;
        if (JobFacts.isIndexed(job)) {
          taken.set(index);
        }
      }
    }
    return surplus;
  }

  private BitSet settledIndexes() {
    BitSet settled = new BitSet();
    settled.or(tally.completed());
    settled.or(tally.failedIndexes());
    return settled;
  }

  private List<Pod> newPods(int count) {
    boolean perIndex = job.spec().backoffLimitPerIndex() != null;
    if (!perIndex && !hasBackedOff()) {
      return List.of();
    } else if (!JobFacts.isIndexed(job)) {
      return Collections.nCopies(count, JobPods.plain(job));
    }
    int completions = job.spec().completionsOr(0);
    BitSet taken = settledIndexes();
    Stream.concat(
            active.stream(),
            JobPods.waitsForTerminating(job) ? terminating.stream() : Stream.empty())
        .map(JobPods::index)
        .filter(index -> index >= 0 && index < completions)
        .forEach(taken::set);
    List<Pod> made = new ArrayList<>();
    for (int index = taken.nextClearBit(0);
        index < completions && made.size() < count;
        index = taken.nextClearBit(index + 1)) {
      Optional<Pod> failed = Optional.ofNullable(tally.held().get(index));
      if (failed.isEmpty()
          || isDue(
              JobPods.endTime(failed.get()).plus(RETRY.after(JobPods.attempt(failed.get()) + 1)))) {
        Pod pod = JobPods.indexed(job, index);
        made.add(perIndex ? JobPods.succeeding(job, pod, failed) : pod);
      }
    }
    return made;
  }

  /// The delay follows from the failed pods since the last success, so it survives a restart.
  private boolean hasBackedOff() {
    Instant success =
        pods.stream()
            .filter(JobPods::hasSucceeded)
            .map(JobPods::endTime)
            .max(Comparator.naturalOrder())
            .orElse(Instant.MIN);
    List<Instant> failures =
        pods.stream()
            .filter(pod -> !pod.isDeleting() && JobPods.hasFailed(job, pod))
            .map(JobPods::endTime)
            .filter(success::isBefore)
            .sorted()
            .toList();
    return failures.isEmpty() || isDue(failures.getLast().plus(RETRY.after(failures.size())));
  }

  /// Whether a time has come. If not, the Job is looked at again then.
  private boolean isDue(Instant time) {
    if (now.isBefore(time)) {
      next = next.orSooner(Next.after(Duration.between(now, time)));
    }
    return !now.isBefore(time);
  }
}
