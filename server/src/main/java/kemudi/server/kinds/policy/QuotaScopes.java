package kemudi.server.kinds.policy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.ResourceQuotaSpec;
import kemudi.model.api.core.ScopedResourceSelectorRequirement;
import kemudi.server.kinds.pod.spec.ResourceNames;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks the scopes that narrow a quota to some pods or claims.
final class QuotaScopes {
  private static final Set<String> COMPUTE =
      Set.of(
          "pods",
          "cpu",
          "memory",
          "requests.cpu",
          "requests.memory",
          "limits.cpu",
          "limits.memory");

  /// The standard resources that each scope can bound.
  private static final Map<String, Set<String>> BOUNDED =
      Map.of(
          "Terminating", COMPUTE,
          "NotTerminating", COMPUTE,
          "BestEffort", Set.of("pods"),
          "NotBestEffort", COMPUTE,
          "PriorityClass", COMPUTE,
          "CrossNamespacePodAffinity", COMPUTE,
          "VolumeAttributesClass", Set.of("persistentvolumeclaims", "requests.storage"));

  private static final Set<String> WITH_VALUES = Set.of("PriorityClass", "VolumeAttributesClass");

  private QuotaScopes() {}

  static void validate(ResourceQuotaSpec spec, FieldErrors errors) {
    scopes(spec.scopes(), spec, spec.scopes(), errors.at("scopes"), errors.at("scopes"));
    List<ScopedResourceSelectorRequirement> requirements =
        spec.scopeSelectorOrEmpty().matchExpressions();
    FieldErrors at = errors.at("scopeSelector", "matchExpressions");
    scopes(
        requirements.stream().map(ScopedResourceSelectorRequirement::scopeName).toList(),
        spec,
        spec.scopeSelector(),
        at.at("scopeName"),
        at);
    requirements.forEach(requirement -> operands(requirement, at));
  }

  private static void scopes(
      List<String> scopes,
      ResourceQuotaSpec spec,
      @Nullable Object written,
      FieldErrors atName,
      FieldErrors errors) {
    for (String scope : scopes) {
      Set<String> bounded = BOUNDED.get(scope);
      if (bounded == null) {
        atName.invalid(written instanceof List<?> ? written : scope, "unsupported scope");
      } else {
        errors.require(
            spec.hard().keySet().stream()
                .filter(ResourceNames::isForQuotas)
                .allMatch(bounded::contains),
            written,
            "unsupported scope applied to resource");
      }
    }
    for (String scope : List.of("BestEffort", "Terminating")) {
      errors.require(
          !scopes.containsAll(List.of(scope, "Not" + scope)),
          spec.scopes().isEmpty() ? null : spec.scopes(),
          "conflicting scopes");
    }
  }

  private static void operands(ScopedResourceSelectorRequirement requirement, FieldErrors errors) {
    String operator = requirement.operator();
    if (BOUNDED.containsKey(requirement.scopeName())
        && !WITH_VALUES.contains(requirement.scopeName())) {
      errors
          .at("operator")
          .require(
              operator.equals("Exists"),
              operator,
              "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity");
    }
    switch (operator) {
      case "In", "NotIn" -> {
        if (requirement.values().isEmpty()) {
          errors
              .at("values")
              .required(
                  "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
        }
      }
      case "Exists", "DoesNotExist" ->
          errors
              .at("values")
              .require(
                  requirement.values().isEmpty(),
                  requirement.values(),
                  "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector");
      default -> errors.at("operator").invalid(operator, "not a valid selector operator");
    }
  }
}
