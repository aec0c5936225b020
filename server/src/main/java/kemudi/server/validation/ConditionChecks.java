package kemudi.server.validation;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import kemudi.model.api.meta.Condition;
import kemudi.model.value.NameRule;

/// Checks a status's list of standard conditions.
public final class ConditionChecks {
  private static final String REASON_FORM = "[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?";
  private static final Pattern REASON = Pattern.compile(REASON_FORM);

  private ConditionChecks() {}

  public static void validate(List<Condition> conditions, FieldErrors errors) {
    Set<String> types = new HashSet<>();
    errors.each(
        conditions,
        (condition, at) -> {
          if (!types.add(condition.type())) {
            at.at("type").duplicate(condition.type());
          }
          condition(condition, at);
        });
  }

  private static void condition(Condition condition, FieldErrors errors) {
    errors.at("type").requireName(condition.type(), NameRule.QUALIFIED_NAME);
    errors.at("status").requireOneOf(condition.status(), "False", "True", "Unknown");
    errors
        .at("observedGeneration")
        .require(
            condition.observedGeneration() >= 0,
            condition.observedGeneration(),
            "must be greater than or equal to zero");
    if (condition.lastTransitionTime() == null) {
      errors.at("lastTransitionTime").required("");
    }
    FieldErrors reason = errors.at("reason");
    if (reason.requireSet(condition.reason())) {
      reason.require(
          REASON.matcher(condition.reason()).matches(),
          condition.reason(),
          "a condition reason must start with alphabetic character, optionally followed by a string of alphanumeric characters or '_,:', and must end with an alphanumeric character or '_' (e.g. 'my_name',  or 'MY_NAME',  or 'MyName',  or 'ReasonA,ReasonB',  or 'ReasonA:ReasonB', regex used for validation is '"
              + REASON_FORM
              + "')");
      reason.requireAtMostBytes(condition.reason(), 1024);
    }
    errors.at("message").requireAtMostBytes(condition.message(), 32 << 10);
  }
}
