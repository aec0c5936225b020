package kemudi.server.kinds.rbac;

import java.util.List;
import kemudi.model.api.rbac.AggregationRule;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// Roles and ClusterRoles, which differ only in their scope and in aggregation.
public record RoleRules<T extends Resource<T>>(ResourceType<T> type) implements KindRules<T> {
  @Override
  public Traits traits() {
    return Traits.USUAL.named(NameRule.PATH_SEGMENT).with(Trait.CREATED_BY_UPDATE);
  }

  @Override
  public void validate(T object, FieldErrors errors) {
    ClusterRole role = new ClusterRole(object.json());
    errors.at("rules").each(role.rules(), this::rule);
    AggregationRule aggregation = role.aggregationRule();
    if (aggregation != null) {
      FieldErrors selectors = errors.at("aggregationRule", "clusterRoleSelectors");
      if (aggregation.clusterRoleSelectors().isEmpty()) {
        selectors.required(
            "at least one clusterRoleSelector required if aggregationRule is non-nil");
      }
      selectors.each(
          aggregation.clusterRoleSelectors(),
          (selector, at) ->
              at.require(LabelChecks.selector(selector, at), selector, "invalid label selector"));
    }
  }

  private void rule(PolicyRule rule, FieldErrors errors) {
    if (rule.verbs().isEmpty()) {
      errors.at("verbs").required("verbs must contain at least one value");
    }
    List<String> paths = rule.nonResourceURLs();
    if (!paths.isEmpty()) {
      FieldErrors at = errors.at("nonResourceURLs");
      at.require(!type.namespaced(), paths, "namespaced rules cannot apply to non-resource URLs");
      at.require(
          rule.apiGroups().isEmpty()
              && rule.resources().isEmpty()
              && rule.resourceNames().isEmpty(),
          paths,
          "rules cannot apply to both regular resources and non-resource URLs");
      return;
    }
    if (rule.apiGroups().isEmpty()) {
      errors.at("apiGroups").required("resource rules must supply at least one api group");
    }
    if (rule.resources().isEmpty()) {
      errors.at("resources").required("resource rules must supply at least one resource");
    }
  }
}
