package kemudi.server.kinds.apiextensions;

import java.util.Optional;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.meta.Condition;
import kemudi.model.json.Json;
import kemudi.model.workload.StatusConditions;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Groups under `k8s.io` and `kubernetes.io` are the Kubernetes project's, so a definition in one
/// must say who approved it.
public final class Approval {
  private static final String ANNOTATION = "api-approved.kubernetes.io";
  private static final String CONDITION = "KubernetesAPIApprovalPolicyConformant";
  private static final String MORE = ", see https://github.com/kubernetes/enhancements/pull/1111";

  private Approval() {}

  /// The condition that a definition in a protected group shows.
  public static Optional<Condition> conditionOf(CustomResourceDefinition definition) {
    String text = annotation(definition);
    return Optional.of(
            isLink(text)
                ? StatusConditions.of(
                    CONDITION, "True", "ApprovedAnnotation", "approved in " + text)
                : StatusConditions.of(
                    CONDITION, "False", "UnapprovedAnnotation", "not approved: " + Json.of(text)))
        .filter(_ -> isProtected(definition));
  }

  static void check(
      CustomResourceDefinition definition,
      @Nullable CustomResourceDefinition old,
      FieldErrors errors) {
    String text = annotation(definition);
    if (!isProtected(definition) || (old != null && text.equals(annotation(old)))) {
      return;
    }
    FieldErrors at = errors.at("metadata", "annotations").key(ANNOTATION);
    String rule = "protected groups must have approval annotation \"" + ANNOTATION + "\"";
    if (text.isEmpty()) {
      at.required(rule + MORE);
    } else {
      at.require(
          isLink(text) || text.startsWith("unapproved"),
          text,
          rule + " with either a URL or a reason starting with \"unapproved\"" + MORE);
    }
  }

  private static boolean isProtected(CustomResourceDefinition definition) {
    String group = "." + definition.spec().group();
    return group.endsWith(".k8s.io") || group.endsWith(".kubernetes.io");
  }

  private static String annotation(CustomResourceDefinition definition) {
    return definition.annotations().getOrDefault(ANNOTATION, "");
  }

  private static boolean isLink(String text) {
    return text.matches("[a-zA-Z][a-zA-Z0-9+.-]*://[^/\\s].*");
  }
}
