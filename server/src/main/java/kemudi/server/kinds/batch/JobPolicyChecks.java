package kemudi.server.kinds.batch;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.batch.JobSpec;
import kemudi.model.api.batch.PodFailurePolicyOnExitCodesRequirement;
import kemudi.model.api.batch.PodFailurePolicyRule;
import kemudi.model.api.batch.SuccessPolicyRule;
import kemudi.model.api.core.PodSpec;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.spec.Containers;
import kemudi.server.validation.FieldErrors;

/// Checks the policies that say when a Job has failed or succeeded.
final class JobPolicyChecks {
  private static final int MOST_RULES = 20;
  private static final int MOST_EXIT_CODES = 255;
  private static final int LONGEST_INDEXES = 64 << 10;

  private JobPolicyChecks() {}

  static void failure(JobSpec spec, FieldErrors errors) {
    List<PodFailurePolicyRule> rules = spec.podFailurePolicyOrEmpty().rules();
    atMost(rules, MOST_RULES, errors.at("rules"));
    errors
        .at("rules")
        .each(
            rules,
            (rule, at) -> {
              choice(rule.action(), at.at("action"), "Count", "FailIndex", "FailJob", "Ignore");
              at.at("action")
                  .require(
                      !rule.action().equals("FailIndex") || spec.backoffLimitPerIndex() != null,
                      rule.action(),
                      "requires the backoffLimitPerIndex to be set");
              if (rule.onExitCodes() != null) {
                exitCodes(rule.onExitCodesOrEmpty(), spec.template().spec(), at.at("onExitCodes"));
              }
              atMost(rule.onPodConditions(), MOST_RULES, at.at("onPodConditions"));
              at.at("onPodConditions")
                  .each(
                      rule.onPodConditions(),
                      (pattern, place) -> {
                        place.at("type").requireName(pattern.type(), NameRule.QUALIFIED_NAME);
                        choice(pattern.status(), place.at("status"), "False", "True", "Unknown");
                      });
              if ((rule.onExitCodes() == null) == rule.onPodConditions().isEmpty()) {
                at.report(
                    "FieldValueInvalid",
                    "Invalid value",
                    rule.onExitCodes() == null
                        ? "specifying one of OnExitCodes and OnPodConditions is required"
                        : "specifying both OnExitCodes and OnPodConditions is not supported");
              }
            });
  }

  private static void exitCodes(
      PodFailurePolicyOnExitCodesRequirement requirement, PodSpec pod, FieldErrors errors) {
    choice(requirement.operator(), errors.at("operator"), "In", "NotIn");
    String name = requirement.containerName();
    errors
        .at("containerName")
        .require(
            name == null
                || Containers.lasting(pod).stream().anyMatch(each -> each.name().equals(name)),
            name,
            "must be one of the container or initContainer names in the pod template");
    List<Integer> codes = requirement.values();
    FieldErrors at = errors.at("values");
    at.require(!codes.isEmpty(), codes, "at least one value is required");
    atMost(codes, MOST_EXIT_CODES, at);
    Set<Integer> seen = new HashSet<>();
    at.each(
        codes,
        (code, place) -> {
          place.require(
              code != 0 || !requirement.operator().equals("In"),
              code,
              "must not be 0 for the In operator");
          if (!seen.add(code)) {
            place.duplicate(code);
          }
        });
    at.require(codes.stream().sorted().toList().equals(codes), codes, "must be ordered");
  }

  static void success(JobSpec spec, FieldErrors errors) {
    List<SuccessPolicyRule> rules = spec.successPolicyOrEmpty().rules();
    if (rules.isEmpty()) {
      errors
          .at("rules")
          .required("at least one rules must be specified when the successPolicy is specified");
    }
    atMost(rules, MOST_RULES, errors.at("rules"));
    int completions = spec.completionsOr(0);
    errors
        .at("rules")
        .each(
            rules,
            (rule, at) -> {
              if (rule.json().isEmpty()) {
                at.required("at least one of succeededCount or succeededIndexes must be specified");
              }
              String text = rule.succeededIndexesOr("");
              if (text.length() > LONGEST_INDEXES) {
                at.at("succeededIndexes").tooLong(LONGEST_INDEXES);
              }
              int listed = indexes(text, completions, "succeededIndexes", at);
              int count = rule.succeededCountOr(0);
              FieldErrors place = at.at("succeededCount");
              place.requireNonNegative(count);
              place.require(
                  rule.succeededCount() == null || count <= completions,
                  count,
                  "must be less than or equal to "
                      + completions
                      + " (the number of specified completions)");
              place.require(
                  rule.succeededIndexes() == null || count <= listed,
                  count,
                  "must be less than or equal to "
                      + listed
                      + " (the number of indexes in the specified succeededIndexes field)");
            });
  }

  /// Checks a field that lists indexes, given the place of its owner, and returns how many it
  /// lists.
  static int indexes(String text, int completions, String field, FieldErrors errors) {
    try {
      return IndexList.parse(text, completions).size();
    } catch (IllegalArgumentException e) {
      errors.at(field).invalid(text, "error parsing " + field + ": " + e.getMessage());
      return 0;
    }
  }

  private static void choice(String value, FieldErrors errors, String... supported) {
    if (value.isEmpty()) {
      errors.required(
          "valid values: "
              + Arrays.stream(supported).map(FieldErrors::shown).collect(joining(" ", "[", "]")));
    } else {
      errors.requireOneOf(value, supported);
    }
  }

  private static void atMost(List<?> items, int most, FieldErrors errors) {
    if (items.size() > most) {
      errors.tooMany(items.size(), most);
    }
  }
}
