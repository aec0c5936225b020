package kemudi.server.controllers.jobs;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.CronJobSpec;
import kemudi.model.api.batch.Job;
import kemudi.model.api.batch.JobTemplateSpec;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.control.Next;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Times;
import kemudi.model.workload.StatusConditions;
import kemudi.server.kinds.batch.CronSchedule;
import org.jspecify.annotations.Nullable;

/// Decides one pass over a CronJob.
final class CronPlanner {
  private static final String SCHEDULED = "batch.kubernetes.io/cronjob-scheduled-timestamp";

  /// Timers do not follow the wall clock, which may be set at any time.
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  /// @param cron with its new status, which [#started] completes if there is a Job to create
  /// @param blocked whether a run is due, but forbidden while the last one goes on
  record Plan(CronJob cron, List<Job> delete, Optional<Job> create, boolean blocked, Next next) {}

  private CronPlanner() {}

  static Plan plan(CronJob cron, List<Job> jobs, Instant now, ZoneId localZone) {
    CronJobSpec spec = cron.spec();
    List<Job> active =
        jobs.stream()
            .filter(job -> isActive(cron, job))
            .sorted(Comparator.comparing(Job::name))
            .toList();
    CronJob reported =
        cron.editStatus(
            status ->
                status
                    .withActive(
                        active.stream()
                            .map(job -> listed(cron, job).orElse(job.reference()))
                            .toList())
                    .withLastScheduleTime(
                        latest(
                            status.lastScheduleTime(),
                            jobs.stream().flatMap(job -> scheduledTime(job).stream())))
                    .withLastSuccessfulTime(
                        latest(
                            status.lastSuccessfulTime(),
                            jobs.stream()
                                .flatMap(
                                    job -> Stream.ofNullable(job.status().completionTime())))));
    List<Job> delete =
        new ArrayList<>(
            beyond(jobs, JobFacts.COMPLETE, spec.successfulJobsHistoryLimitOr(Integer.MAX_VALUE)));
    delete.addAll(beyond(jobs, JobFacts.FAILED, spec.failedJobsHistoryLimitOr(Integer.MAX_VALUE)));
    if (spec.suspendOr(false) || cron.isDeleting()) {
      return new Plan(reported, delete, Optional.empty(), false, Next.DONE);
    }
    CronSchedule schedule = CronSchedule.parse(spec.schedule());
    ZoneId zone =
        Optional.ofNullable(spec.timeZone()).flatMap(CronSchedule::zone).orElse(localZone);
    Instant last = reported.status().lastScheduleTimeOr(cron.metadata().creationTimestampOr(now));
    Optional<Instant> passed = latestDue(schedule, zone, last, now);
    Next next =
        new Next(
            schedule
                .next(passed.orElse(last), zone)
                .map(time -> Collections.min(List.of(Duration.between(now, time), LONGEST_WAIT))));
    Optional<Job> due =
        passed
            .filter(
                time ->
                    Duration.between(time, now).toSeconds()
                        <= spec.startingDeadlineSecondsOr(Long.MAX_VALUE))
            .map(time -> job(cron, time, zone))
            .filter(job -> jobs.stream().noneMatch(other -> other.name().equals(job.name())));
    if (due.isPresent() && !active.isEmpty() && spec.concurrencyPolicy().equals("Forbid")) {
      return new Plan(reported, delete, Optional.empty(), true, next);
    } else if (due.isPresent() && spec.concurrencyPolicy().equals("Replace")) {
      delete.addAll(active);
    }
    return new Plan(reported, delete, due, false, next);
  }

  static CronJob started(CronJob cron, Job job) {
    return cron.editStatus(
        status ->
            status
                .addToActive(job.reference())
                .withLastScheduleTime(scheduledTime(job).orElse(null)));
  }

  /// A Job that someone made from the CronJob by hand holds up no scheduled one.
  private static boolean isActive(CronJob cron, Job job) {
    return JobFacts.end(job).isEmpty()
        && (scheduledTime(job).isPresent() || listed(cron, job).isPresent());
  }

  private static Optional<ObjectReference> listed(CronJob cron, Job job) {
    return cron.status().active().stream()
        .filter(reference -> reference.uid().equals(job.uid()))
        .findFirst();
  }

  private static Optional<Instant> scheduledTime(Job job) {
    try {
      return Optional.ofNullable(job.annotations().get(SCHEDULED)).map(Times::parse);
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static @Nullable Instant latest(@Nullable Instant known, Stream<Instant> others) {
    return Stream.concat(Stream.ofNullable(known), others)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  private static List<Job> beyond(List<Job> jobs, String end, int limit) {
    return jobs.stream()
        .filter(job -> !job.isDeleting() && StatusConditions.isTrue(job, end))
        .sorted(
            Comparator.comparing((Job job) -> job.status().startTimeOr(Instant.MAX))
                .thenComparing(Job::name)
                .reversed())
        .skip(limit)
        .toList();
  }

  /// The last time after `since` that has come. It looks back in ever longer strides, so that years
  /// of missed runs cost next to nothing.
  static Optional<Instant> latestDue(
      CronSchedule schedule, ZoneId zone, Instant since, Instant now) {
    if (schedule instanceof CronSchedule.Every(Duration interval)) {
      long runs = Duration.between(since, now).dividedBy(interval);
      return runs > 0 ? Optional.of(since.plus(interval.multipliedBy(runs))) : Optional.empty();
    }
    Optional<Instant> found = Optional.empty();
    Instant from = now;
    for (long minutes = 1; found.isEmpty() && from.isAfter(since); minutes *= 2) {
      from = Collections.max(List.of(since, now.minus(Duration.ofMinutes(minutes))));
      for (var time = schedule.next(from, zone);
          time.isPresent() && !time.get().isAfter(now);
          time = schedule.next(time.get(), zone)) {
        found = time;
      }
    }
    return found;
  }

  /// Its name follows from its time, so no run is made twice.
  private static Job job(CronJob cron, Instant time, ZoneId zone) {
    JobTemplateSpec template = cron.spec().jobTemplate();
    return Job.TYPE
        .named(new ObjectKey(cron.namespace(), cron.name() + "-" + time.getEpochSecond() / 60))
        .editMetadata(
            metadata ->
                metadata
                    .withLabels(template.metadata().labels())
                    .withAnnotations(template.metadata().annotations())
                    .putInAnnotations(
                        SCHEDULED, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(zone)))
                    .addToOwnerReferences(cron.asController()))
        .withSpec(template.spec());
  }
}
