package kemudi.server.kinds.batch;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import kemudi.model.api.batch.Job;
import kemudi.model.api.batch.JobSpec;
import kemudi.model.api.batch.JobStatus;
import kemudi.model.api.batch.UncountedTerminatedPods;
import kemudi.server.validation.FieldErrors;

/// Checks a Job's status, which any controller may write if the Job names it in `managedBy`.
final class JobStatusChecks {
  private JobStatusChecks() {}

  static boolean has(JobStatus status, String condition) {
    return status.conditions().stream()
        .anyMatch(each -> each.type().equals(condition) && each.status().equals("True"));
  }

  static void validate(Job job, Job old, FieldErrors errors) {
    JobStatus status = job.status();
    FieldErrors at = errors.at("status");
    Stream.of("active", "succeeded", "failed", "ready", "terminating")
        .forEach(field -> at.at(field).requireNonNegative(status.json().integer(field)));
    at.at("ready")
        .require(
            status.readyOr(0) <= status.active(),
            status.ready(),
            "cannot set more ready pods than active");
    uncounted(status.uncountedTerminatedPodsOrEmpty(), at.at("uncountedTerminatedPods"));
    indexes(job, old.status(), at);
    conditions(status, at.at("conditions"));
    ending(job, at);
    progress(job, old.status(), at);
  }

  private static void uncounted(UncountedTerminatedPods pods, FieldErrors errors) {
    Set<String> seen = new HashSet<>();
    BiConsumer<String, FieldErrors> check =
        (uid, at) -> {
          if (at.require(!uid.isEmpty(), uid, "must not be empty") && !seen.add(uid)) {
            at.duplicate(uid);
          }
        };
    errors.at("succeeded").each(pods.succeeded(), check);
    errors.at("failed").each(pods.failed(), check);
  }

  /// Only a list that changes is checked, because `completions` may have shrunk below an old one.
  private static void indexes(Job job, JobStatus old, FieldErrors errors) {
    JobSpec spec = job.spec();
    String completed = job.status().completedIndexes();
    String failed = job.status().failedIndexes();
    if (!completed.equals(old.completedIndexes())
        && errors
            .at("completedIndexes")
            .require(
                JobSpecs.isIndexed(spec),
                completed,
                "cannot set non-empty completedIndexes when non-indexed completion mode")) {
      JobPolicyChecks.indexes(completed, spec.completionsOr(0), "completedIndexes", errors);
    }
    if (failed != null
        && !failed.equals(old.failedIndexes())
        && errors
            .at("failedIndexes")
            .require(
                spec.backoffLimitPerIndex() != null,
                failed,
                "cannot set non-null failedIndexes when backoffLimitPerIndex is null")) {
      JobPolicyChecks.indexes(failed, spec.completionsOr(0), "failedIndexes", errors);
    }
  }

  private static void conditions(JobStatus status, FieldErrors errors) {
    boolean complete = has(status, "Complete");
    boolean failed = has(status, "Failed");
    boolean succeeding = has(status, "SuccessCriteriaMet");
    boolean failing = has(status, "FailureTarget");
    demand(!(complete && failed), "cannot set Complete=True and Failed=true conditions", errors);
    demand(
        !(complete && failing),
        "cannot set Complete=True and FailureTarget=true conditions",
        errors);
    demand(
        !(succeeding && failed),
        "cannot set SuccessCriteriaMet=True and Failed=true conditions",
        errors);
    demand(
        !(succeeding && failing),
        "cannot set SuccessCriteriaMet=True and FailureTarget=true conditions",
        errors);
    demand(
        !failed || failing,
        "cannot set Failed=True condition without the FailureTarget=true condition",
        errors);
    demand(
        !complete || succeeding,
        "cannot set Complete=True condition without the SuccessCriteriaMet=true condition",
        errors);
  }

  private static void ending(Job job, FieldErrors errors) {
    JobStatus status = job.status();
    Instant start = status.startTime();
    Instant end = status.completionTime();
    boolean complete = has(status, "Complete");
    if (end != null) {
      errors
          .at("completionTime")
          .require(
              complete, end, "cannot set completionTime when there is no Complete=True condition");
      errors
          .at("completionTime")
          .require(
              start == null || !end.isBefore(start), end, "must be equal to or after `startTime`");
    } else if (complete) {
      errors.at("completionTime").required("completionTime is required for Complete jobs");
    }
    if (complete || has(status, "Failed")) {
      errors
          .at("active")
          .require(status.active() == 0, status.active(), "active>0 is invalid for finished job");
      errors
          .at("terminating")
          .require(
              status.terminatingOr(0) == 0,
              status.terminating(),
              "terminating>0 is invalid for finished job");
      errors
          .at("uncountedTerminatedPods")
          .require(
              status.uncountedTerminatedPodsOrEmpty().json().isEmpty(),
              status.uncountedTerminatedPods(),
              "must be empty for finished job");
      if (start == null && !(job.spec().suspendOr(false) && job.spec().completionsOr(1) == 0)) {
        errors.at("startTime").required("startTime is required for finished job");
      }
    }
  }

  /// What has been reached cannot be taken back.
  private static void progress(Job job, JobStatus old, FieldErrors errors) {
    JobStatus status = job.status();
    for (String condition : List.of("Failed", "Complete", "FailureTarget", "SuccessCriteriaMet")) {
      demand(
          !has(old, condition) || has(status, condition),
          "cannot disable the terminal " + condition + "=True condition",
          errors.at("conditions"));
    }
    errors
        .at("failed")
        .require(
            status.failed() >= old.failed(), status.failed(), "cannot decrease the failed counter");
    boolean elastic =
        JobSpecs.isIndexed(job.spec())
            && Objects.equals(job.spec().completions(), job.spec().parallelism());
    errors
        .at("succeeded")
        .require(
            elastic || status.succeeded() >= old.succeeded(),
            status.succeeded(),
            "cannot decrease the succeeded counter");
    if (old.completionTime() != null) {
      errors.at("completionTime").requireUnchanged(status.completionTime(), old.completionTime());
    }
    if (old.startTime() != null && status.startTime() == null && !job.spec().suspendOr(false)) {
      errors.at("startTime").required("startTime cannot be removed for unsuspended job");
    }
  }

  private static void demand(boolean holds, String detail, FieldErrors errors) {
    if (!holds) {
      errors.report("FieldValueInvalid", "Invalid value", detail);
    }
  }
}
