package kemudi.server.kinds.batch;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.api.batch.JobSpec;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.validation.FieldErrors;

/// The defaults and checks of a Job's spec that also apply in a CronJob's template.
final class JobSpecs {
  private static final List<String> COUNTS =
      List.of(
          "parallelism",
          "completions",
          "activeDeadlineSeconds",
          "backoffLimit",
          "ttlSecondsAfterFinished",
          "backoffLimitPerIndex",
          "maxFailedIndexes");
  private static final Pattern URL_PATH = Pattern.compile("[A-Za-z0-9/\\-._~%!$&'()*+,;=:]+");

  // These bound the lists of indexes in a Job's status.
  private static final int MOST_INDEXES = 100_000;
  private static final int MOST_INDEXES_OF_HUGE_JOB = 10_000;

  private JobSpecs() {}

  static boolean isIndexed(JobSpec spec) {
    return spec.completionModeOr("").equals("Indexed");
  }

  static JobSpec withDefaults(JobSpec spec) {
    JobSpec result = spec.editTemplate(PodTemplates::withDefaults);
    return spec.podFailurePolicy() == null
        ? result
        : result.editPodFailurePolicy(
            policy ->
                policy.editEachOfRules(
                    rule ->
                        rule.editEachOfOnPodConditions(
                            pattern ->
                                pattern.status().isEmpty()
                                    ? pattern.withStatus("True")
                                    : pattern)));
  }

  static void validate(JobSpec spec, FieldErrors errors) {
    COUNTS.forEach(field -> errors.at(field).requireNonNegative(spec.json().integer(field)));
    if (spec.maxFailedIndexes() != null && spec.backoffLimitPerIndex() == null) {
      errors.at("backoffLimitPerIndex").required("when maxFailedIndexes is specified");
    }
    if (spec.managedBy() != null) {
      manager(spec.managedByOr(""), errors.at("managedBy"));
    }
    boolean known =
        errors
            .at("completionMode")
            .requireOneOf(spec.completionModeOr("NonIndexed"), "NonIndexed", "Indexed");
    if (isIndexed(spec)) {
      indexed(spec, errors);
    } else {
      Stream.of("backoffLimitPerIndex", "maxFailedIndexes", "successPolicy")
          .filter(field -> spec.json().has(field) && (known || field.equals("successPolicy")))
          .forEach(
              field ->
                  errors
                      .at(field)
                      .invalid(spec.json().get(field), "requires indexed completion mode"));
    }
    JobPolicyChecks.failure(spec, errors.at("podFailurePolicy"));
    boolean hasFailurePolicy = spec.podFailurePolicy() != null;
    String replacement = spec.podReplacementPolicyOr("Failed");
    if (hasFailurePolicy) {
      errors.at("podReplacementPolicy").requireOneOf(replacement, "Failed");
    } else {
      errors.at("podReplacementPolicy").requireOneOf(replacement, "Failed", "TerminatingOrFailed");
    }
    PodTemplates.validate(spec.template(), errors.at("template"));
    String restart = spec.template().spec().restartPolicy();
    FieldErrors at = errors.at("template", "spec", "restartPolicy");
    if (restart.equals("Always")) { // the default, so it was most likely left out
      at.required("valid values: \"OnFailure\", \"Never\"");
    } else if (at.requireOneOf(restart, "OnFailure", "Never")) {
      at.require(
          !hasFailurePolicy || restart.equals("Never"),
          restart,
          "only \"Never\" is supported when podFailurePolicy is specified");
    }
  }

  private static void indexed(JobSpec spec, FieldErrors errors) {
    String when = "when completion mode is Indexed";
    if (spec.completions() == null) {
      errors.at("completions").required(when);
    }
    int parallelism = spec.parallelismOr(0);
    int failed = spec.maxFailedIndexesOr(0);
    FieldErrors failedAt = errors.at("maxFailedIndexes");
    errors
        .at("parallelism")
        .require(
            parallelism <= MOST_INDEXES,
            parallelism,
            "must be less than or equal to " + MOST_INDEXES + " " + when);
    failedAt.require(
        spec.maxFailedIndexes() == null || failed <= spec.completionsOr(failed),
        failed,
        "must be less than or equal to completions");
    failedAt.require(
        failed <= MOST_INDEXES, failed, "must be less than or equal to " + MOST_INDEXES);
    if (spec.completionsOr(0) > MOST_INDEXES && spec.backoffLimitPerIndex() != null) {
      String huge =
          "when completions are above " + MOST_INDEXES + " and used with backoff limit per index";
      if (spec.maxFailedIndexes() == null) {
        failedAt.required("must be specified when completions is above " + MOST_INDEXES);
      }
      errors
          .at("parallelism")
          .require(
              parallelism <= MOST_INDEXES_OF_HUGE_JOB,
              parallelism,
              "must be less than or equal to " + MOST_INDEXES_OF_HUGE_JOB + " " + huge);
      failedAt.require(
          failed <= MOST_INDEXES_OF_HUGE_JOB,
          failed,
          "must be less than or equal to " + MOST_INDEXES_OF_HUGE_JOB + " " + huge);
    }
    if (spec.successPolicy() != null) {
      JobPolicyChecks.success(spec, errors.at("successPolicy"));
    }
  }

  private static void manager(String name, FieldErrors errors) {
    int slash = name.indexOf('/');
    if (errors.requireSet(name)
        && errors.require(
            slash > 0 && slash < name.length() - 1,
            name,
            "must be a domain-prefixed path (such as \"acme.io/foo\")")) {
      errors.requireName(name.substring(0, slash), NameRule.DNS_SUBDOMAIN);
      String path = name.substring(slash + 1);
      errors.require(
          URL_PATH.matcher(path).matches(),
          path,
          "Invalid path (regex used for validation is '" + URL_PATH + "')");
    }
    if (name.length() > 63) {
      errors.tooLong(63);
    }
  }
}
