package kemudi.server.kinds.admissionregistration;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.admissionregistration.MatchResources;
import kemudi.model.api.admissionregistration.NamedRuleWithOperations;
import kemudi.model.api.admissionregistration.RuleWithOperations;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// The defaults and checks of the rules and selectors that webhooks, policies and bindings share.
final class Matching {
  private static final String ANY = "*";

  private Matching() {}

  /// Takes a webhook or a `MatchResources`.
  static JsonObject withDefaults(JsonObject owner) {
    JsonObject defaulted =
        owner.map(
            (field, value) ->
                value instanceof JsonArray rules
                        && Set.of("rules", "resourceRules", "excludeResourceRules").contains(field)
                    ? JsonArray.from(
                        rules.objects(), rule -> rule.has("scope") ? rule : rule.with("scope", ANY))
                    : value);
    return (owner.has("matchPolicy") ? defaulted : defaulted.with("matchPolicy", "Equivalent"))
        .with("namespaceSelector", owner.object("namespaceSelector"))
        .with("objectSelector", owner.object("objectSelector"));
  }

  static void validate(MatchResources match, FieldErrors errors) {
    errors.at("matchPolicy").requireOneOf(match.matchPolicyOr(""), "Equivalent", "Exact");
    LabelChecks.selector(match.namespaceSelector(), errors.at("namespaceSelector"));
    LabelChecks.selector(match.objectSelector(), errors.at("objectSelector"));
    errors.at("resourceRules").each(match.resourceRules(), Matching::namedRule);
    errors.at("excludeResourceRules").each(match.excludeResourceRules(), Matching::namedRule);
  }

  private static void namedRule(NamedRuleWithOperations rule, FieldErrors errors) {
    Set<String> seen = new HashSet<>();
    errors
        .at("resourceNames")
        .each(
            rule.resourceNames(),
            (name, at) -> {
              at.requireName(name, NameRule.PATH_SEGMENT);
              if (!seen.add(name)) {
                at.duplicate(name);
              }
            });
    rule(new RuleWithOperations(rule.json()), errors);
  }

  static void rule(RuleWithOperations rule, FieldErrors errors) {
    List<String> versions = rule.json().array("apiVersions").strings();
    choices(rule.operations(), "operations", errors.at("operations"));
    errors
        .at("operations")
        .each(
            rule.operations(),
            (operation, at) ->
                at.requireOneOf(operation, ANY, "CONNECT", "CREATE", "DELETE", "UPDATE"));
    choices(rule.apiGroups(), "API groups", errors.at("apiGroups"));
    choices(versions, "API versions", errors.at("apiVersions"));
    errors.at("apiVersions").each(versions, (version, at) -> at.requireSet(version));
    resources(rule.resources(), errors.at("resources"));
    errors.at("scope").requireOneOf(rule.scopeOr(ANY), ANY, "Cluster", "Namespaced");
  }

  private static void choices(List<String> values, String what, FieldErrors errors) {
    if (values.isEmpty()) {
      errors.required("");
    }
    errors.require(
        values.size() < 2 || !values.contains(ANY),
        values,
        "if '*' is present, must not specify other " + what);
  }

  private static void resources(List<String> resources, FieldErrors errors) {
    if (resources.isEmpty()) {
      errors.required("");
    }
    Set<String> earlier = new HashSet<>();
    errors.each(
        resources,
        (resource, at) -> {
          int slash = resource.indexOf('/');
          if (at.requireSet(resource) && slash >= 0) {
            for (String wider :
                List.of(resource.substring(0, slash) + "/*", ANY + resource.substring(slash))) {
              at.require(
                  !earlier.contains(wider),
                  resource,
                  "if '" + wider + "' is present, must not specify " + resource);
            }
            earlier.add(resource);
          }
        });
    errors.require(
        resources.size() < 2 || !resources.contains("*/*"),
        resources,
        "if '*/*' is present, must not specify other resources");
    // Upstream looks at the last of these alone, and stored manifests rely on that.
    List<String> plain =
        resources.stream()
            .filter(resource -> !resource.isEmpty() && !resource.contains("/"))
            .toList();
    errors.require(
        !plain.contains(ANY) || plain.getLast().equals(ANY),
        resources,
        "if '*' is present, must not specify other resources without subresources");
  }
}
