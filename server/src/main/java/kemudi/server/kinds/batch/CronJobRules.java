package kemudi.server.kinds.batch;

import java.util.List;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.CronJobSpec;
import kemudi.model.api.batch.JobSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.kinds.pod.spec.WorkloadColumns;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The CronJob kind.
final class CronJobRules implements KindRules<CronJob> {
  /// Leaves room for the 11 characters that the name of each of its Jobs adds.
  private static final int LONGEST_NAME = 52;

  @Override
  public ResourceType<CronJob> type() {
    return CronJob.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("cj").inCategories("all").with(Trait.GENERATION);
  }

  @Override
  public CronJob withDefaults(CronJob cronJob) {
    return cronJob.editSpec(
        spec ->
            spec.withConcurrencyPolicy(
                    spec.concurrencyPolicy().isEmpty() ? "Allow" : spec.concurrencyPolicy())
                .withSuspend(spec.suspendOr(false))
                .withSuccessfulJobsHistoryLimit(spec.successfulJobsHistoryLimitOr(3))
                .withFailedJobsHistoryLimit(spec.failedJobsHistoryLimitOr(1))
                .editJobTemplate(job -> job.editSpec(JobSpecs::withDefaults)));
  }

  @Override
  public CronJob prepareCreate(CronJob cronJob, WriteContext context) {
    return cronJob.editSpec(
        spec ->
            spec.editJobTemplate(
                job -> job.editSpec(inner -> inner.editTemplate(PodTemplates.prepare(context)))));
  }

  @Override
  public CronJob prepareUpdate(CronJob cronJob, CronJob old, WriteContext context) {
    return prepareCreate(cronJob, context);
  }

  @Override
  public void validate(CronJob cronJob, FieldErrors errors) {
    CronJobSpec spec = cronJob.spec();
    FieldErrors at = errors.at("spec");
    schedule(spec.schedule(), at.at("schedule"));
    at.at("startingDeadlineSeconds").requireNonNegative(spec.startingDeadlineSeconds());
    if (spec.timeZone() != null) {
      timeZone(spec.timeZoneOr(""), at.at("timeZone"));
    }
    at.at("concurrencyPolicy").requireOneOf(spec.concurrencyPolicy(), "Allow", "Forbid", "Replace");
    JobSpec job = spec.jobTemplate().spec();
    FieldErrors jobAt = at.at("jobTemplate", "spec");
    JobSpecs.validate(job, jobAt);
    jobAt
        .at("selector")
        .require(job.selector() == null, job.selector(), "`selector` will be auto-generated");
    if (job.manualSelectorOr(false)) {
      jobAt.at("manualSelector").notSupported(true, List.of("nil", "false"));
    }
    at.at("successfulJobsHistoryLimit").requireNonNegative(spec.successfulJobsHistoryLimit());
    at.at("failedJobsHistoryLimit").requireNonNegative(spec.failedJobsHistoryLimit());
    errors
        .at("metadata", "name")
        .require(
            cronJob.name().length() <= LONGEST_NAME,
            cronJob.name(),
            "must be no more than " + LONGEST_NAME + " characters");
  }

  private static void schedule(String schedule, FieldErrors errors) {
    if (errors.requireSet(schedule)
        && errors.require(
            !schedule.contains("TZ"),
            schedule,
            "cannot use TZ or CRON_TZ in schedule, use timeZone field instead")) {
      try {
        CronSchedule.parse(schedule);
      } catch (IllegalArgumentException e) {
        errors.invalid(schedule, String.valueOf(e.getMessage()));
      }
    }
  }

  private static void timeZone(String name, FieldErrors errors) {
    if (errors.require(!name.isEmpty(), name, "timeZone must be nil or non-empty string")
        && errors.require(
            !name.equalsIgnoreCase("Local"),
            name,
            "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones")) {
      errors.require(CronSchedule.zone(name).isPresent(), name, "unknown time zone " + name);
    }
  }

  @Override
  public List<String> warnings(CronJob cronJob) {
    return PodTemplates.warnings(
        cronJob.spec().jobTemplate().spec().template(), "spec.jobTemplate.spec.template");
  }

  @Override
  public List<Subresource<CronJob>> subresources() {
    return List.of(Subresource.status());
  }

  @Override
  public List<Column<CronJob>> columns() {
    return WorkloadColumns.<CronJob>of(
        List.of(
            Column.text("Schedule", each -> each.spec().schedule()),
            Column.text("Timezone", each -> each.spec().timeZoneOr("<none>")),
            Column.<CronJob>text("Suspend", each -> each.spec().suspendOr(false) ? "True" : "False")
                .declaredAs("boolean"),
            Column.number("Active", each -> each.status().active().size()),
            Column.timed(
                "Last Schedule",
                (each, now) ->
                    each.status().lastScheduleTime() == null
                        ? "<none>"
                        : Ages.since(each.status().lastScheduleTime(), now))),
        each -> each.spec().jobTemplate().spec().template(),
        _ -> Selector.EVERYTHING);
  }
}
