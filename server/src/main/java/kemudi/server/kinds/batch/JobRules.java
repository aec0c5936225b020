package kemudi.server.kinds.batch;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.api.batch.Job;
import kemudi.model.api.batch.JobSpec;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.value.NameRule;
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

/// The Job kind.
final class JobRules implements KindRules<Job> {
  private static final Traits TRAITS =
      Traits.USUAL.inCategories("all").with(Trait.GENERATION, Trait.ORPHANS_BY_DEFAULT);
  private static final List<String> IMMUTABLE =
      List.of(
          "selector",
          "completionMode",
          "podFailurePolicy",
          "backoffLimitPerIndex",
          "managedBy",
          "successPolicy");

  @Override
  public ResourceType<Job> type() {
    return Job.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Job withDefaults(Job job) {
    JobSpec spec = job.spec();
    return (job.labels().isEmpty() ? withTemplateLabels(job) : job)
        .withSpec(
            JobSpecs.withDefaults(
                    spec.parallelism() == null ? spec.withCompletions(spec.completionsOr(1)) : spec)
                .withParallelism(spec.parallelismOr(1))
                .withBackoffLimit(
                    spec.backoffLimitOr(
                        spec.backoffLimitPerIndex() == null ? 6 : Integer.MAX_VALUE))
                .withCompletionMode(spec.completionModeOr("NonIndexed"))
                .withSuspend(spec.suspendOr(false))
                .withManualSelector(spec.manualSelectorOr(false))
                .withPodReplacementPolicy(
                    spec.podReplacementPolicyOr(
                        spec.podFailurePolicy() == null ? "TerminatingOrFailed" : "Failed")));
  }

  private static Job withTemplateLabels(Job job) {
    return job.editMetadata(
        metadata -> metadata.withLabels(job.spec().template().metadata().labels()));
  }

  @Override
  public Job prepareCreate(Job sent, WriteContext context) {
    Job job =
        JobSelectors.generate(sent)
            .editSpec(spec -> spec.editTemplate(PodTemplates.prepare(context)));
    return borrowsLabels(sent) ? withTemplateLabels(job) : job;
  }

  /// A Job with no labels of its own shares those of its template, the generated ones too.
  @SuppressWarnings("ReferenceEquality") // labels that are merely equal were written by the user
  private static boolean borrowsLabels(Job job) {
    return job.metadata().json().get("labels")
        == job.spec().template().metadata().json().get("labels");
  }

  @Override
  public Job prepareUpdate(Job job, Job old, WriteContext context) {
    return job.editSpec(spec -> spec.editTemplate(PodTemplates.prepare(context)));
  }

  @Override
  public void validate(Job job, FieldErrors errors) {
    JobSelectors.validate(job, errors.at("spec"));
    JobSpecs.validate(job.spec(), errors.at("spec"));
    if (JobSpecs.isIndexed(job.spec()) && job.spec().completionsOr(0) > 0) {
      String lastHost = job.name() + "-" + (job.spec().completionsOr(0) - 1);
      errors
          .at("metadata", "name")
          .require(
              NameRule.DNS_LABEL.accepts(lastHost),
              job.name(),
              "will not able to create pod with invalid DNS label: " + lastHost);
    }
  }

  @Override
  public void validateUpdate(Job job, Job old, FieldErrors errors) {
    JobSpec spec = job.spec();
    JobSpec before = old.spec();
    FieldErrors at = errors.at("spec");
    if (!JobSpecs.isIndexed(spec)) {
      at.at("completions").requireUnchanged(spec.completions(), before.completions());
    } else if (spec.completions() != null
        && !Objects.equals(spec.completions(), before.completions())) {
      at.at("completions")
          .require(
              Objects.equals(spec.completions(), spec.parallelism()),
              spec.completions(),
              "can only be modified in tandem with spec.parallelism");
    }
    boolean queued = before.suspendOr(false) && old.status().startTime() == null;
    at.at("template")
        .require(
            frozen(spec.template(), queued).equals(frozen(before.template(), queued)),
            spec.template(),
            "field is immutable");
    IMMUTABLE.forEach(
        field -> at.at(field).requireUnchanged(spec.json().get(field), before.json().get(field)));
  }

  /// A queue may still choose where a Job runs while it is suspended and has never started.
  private static PodTemplateSpec frozen(PodTemplateSpec template, boolean queued) {
    return !queued
        ? template
        : template
            .editMetadata(metadata -> metadata.withLabels(Map.of()).withAnnotations(Map.of()))
            .editSpec(
                spec ->
                    spec.withNodeSelector(Map.of())
                        .withTolerations(List.of())
                        .withSchedulingGates(List.of())
                        .editAffinity(affinity -> affinity.withNodeAffinity(null)));
  }

  @Override
  public List<String> warnings(Job job) {
    return PodTemplates.warnings(job.spec().template(), "spec.template");
  }

  @Override
  public List<Subresource<Job>> subresources() {
    return List.of(Subresource.status(JobStatusChecks::validate));
  }

  @Override
  public List<Column<Job>> columns() {
    return WorkloadColumns.<Job>of(
        List.of(
            Column.text("Status", JobRules::status),
            Column.text("Completions", JobRules::completions),
            Column.timed("Duration", JobRules::duration)),
        job -> job.spec().template(),
        job -> Selector.of(job.spec().selectorOrEmpty()));
  }

  private static String status(Job job) {
    Predicate<String> holds = condition -> JobStatusChecks.has(job.status(), condition);
    return Stream.of("Complete", "Failed")
        .filter(holds)
        .findFirst()
        .or(
            () ->
                job.isDeleting()
                    ? Optional.of("Terminating")
                    : Stream.of("Suspended", "FailureTarget", "SuccessCriteriaMet")
                        .filter(holds)
                        .findFirst())
        .orElse("Running");
  }

  private static String completions(Job job) {
    int parallelism = job.spec().parallelismOr(0);
    return job.status().succeeded()
        + "/"
        + job.spec().completionsOr(1)
        + (job.spec().completions() == null && parallelism > 1 ? " of " + parallelism : "");
  }

  private static String duration(Job job, Instant now) {
    return job.status().startTime() == null
        ? ""
        : Ages.since(job.status().startTime(), job.status().completionTimeOr(now));
  }

  @Override
  public Map<String, Function<Job, String>> selectableFields() {
    return Map.of("status.successful", job -> String.valueOf(job.status().succeeded()));
  }
}
