package kemudi.server.validation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Map;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.api.meta.LabelSelectorRequirement;
import kemudi.model.value.NameRule;
import org.jspecify.annotations.Nullable;

/// Checks labels, annotations and label selectors, wherever they stand.
public final class LabelChecks {
  private static final int MOST_ANNOTATION_BYTES = 256 << 10;

  private LabelChecks() {}

  public static void labels(Map<String, String> labels, FieldErrors errors) {
    labels.forEach(
        (key, value) -> {
          errors.requireName(key, NameRule.QUALIFIED_NAME);
          errors.requireName(value, NameRule.LABEL_VALUE);
        });
  }

  public static void annotations(Map<String, String> annotations, FieldErrors errors) {
    long bytes = 0;
    for (var annotation : annotations.entrySet()) {
      String key = annotation.getKey();
      NameRule.QUALIFIED_NAME
          .problems(key.toLowerCase(Locale.ROOT))
          .forEach(problem -> errors.invalid(key, problem));
      bytes += key.length() + annotation.getValue().getBytes(UTF_8).length;
    }
    if (bytes > MOST_ANNOTATION_BYTES) {
      errors.tooLong(MOST_ANNOTATION_BYTES);
    }
  }

  /// Returns whether the selector is valid. One that is absent is.
  public static boolean selector(@Nullable LabelSelector selector, FieldErrors errors) {
    int before = errors.count();
    if (selector != null) {
      labels(selector.matchLabels(), errors.at("matchLabels"));
      errors.at("matchExpressions").each(selector.matchExpressions(), LabelChecks::requirement);
    }
    return errors.count() == before;
  }

  private static void requirement(LabelSelectorRequirement requirement, FieldErrors errors) {
    switch (requirement.operator()) {
      case "In", "NotIn" -> {
        if (requirement.values().isEmpty()) {
          errors.at("values").required("must be specified when `operator` is 'In' or 'NotIn'");
        }
      }
      case "Exists", "DoesNotExist" -> {
        if (!requirement.values().isEmpty()) {
          errors
              .at("values")
              .forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
      }
      default ->
          errors.at("operator").invalid(requirement.operator(), "not a valid selector operator");
    }
    errors.at("key").requireName(requirement.key(), NameRule.QUALIFIED_NAME);
    errors
        .at("values")
        .each(requirement.values(), (value, at) -> at.requireName(value, NameRule.LABEL_VALUE));
  }
}
