package kemudi.server.admission.matching;

import java.util.List;
import kemudi.model.api.admissionregistration.MatchResources;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.admission.AdmissionRequest;

/// The rules and selectors of a webhook, a policy or a binding.
///
/// @param equivalents whether a rule for one version also takes requests through the others
public record Criteria(
    List<Rule> rules,
    List<Rule> excluded,
    boolean equivalents,
    Selector namespaces,
    Selector objects) {
  private static final List<String> ANY = List.of("*");
  private static final Rule EVERYTHING = new Rule(ANY, ANY, ANY, List.of("*/*"), List.of(), "*");

  /// Takes a mutating or a validating webhook.
  public static Criteria ofWebhook(JsonObject webhook) {
    return of(webhook, rules(webhook, "rules"));
  }

  /// Without rules of its own, a binding leaves the choice to its policy's.
  public static Criteria of(MatchResources resources) {
    List<Rule> rules = rules(resources.json(), "resourceRules");
    return of(resources.json(), rules.isEmpty() ? List.of(EVERYTHING) : rules);
  }

  private static Criteria of(JsonObject source, List<Rule> rules) {
    return new Criteria(
        rules,
        rules(source, "excludeResourceRules"),
        !source.string("matchPolicy").equals("Exact"),
        Selector.of(new LabelSelector(source.object("namespaceSelector"))),
        Selector.of(new LabelSelector(source.object("objectSelector"))));
  }

  private static List<Rule> rules(JsonObject source, String field) {
    return source.array(field).objects().stream()
        .map(
            rule ->
                new Rule(
                    rule.array("operations").strings(),
                    rule.array("apiGroups").strings(),
                    rule.array("apiVersions").strings(),
                    rule.array("resources").strings(),
                    rule.array("resourceNames").strings(),
                    rule.string("scope")))
        .toList();
  }

  /// Some operations on some resources.
  public record Rule(
      List<String> operations,
      List<String> groups,
      List<String> versions,
      List<String> resources,
      List<String> names,
      String scope) {
    /// Whether it holds in all that is the same through every version.
    boolean concerns(AdmissionRequest request) {
      return has(operations, request.operation().name())
          && !scope.equals(request.type().namespaced() ? "Cluster" : "Namespaced")
          && (names.isEmpty() || names.contains(request.key().name()))
          && resources.stream().anyMatch(pattern -> names(pattern, request));
    }

    boolean serves(ResourceType<?> type) {
      return has(groups, type.group()) && has(versions, type.version());
    }

    private static boolean names(String pattern, AdmissionRequest request) {
      int slash = pattern.indexOf('/');
      return fits(slash < 0 ? pattern : pattern.substring(0, slash), request.type().resource())
          && fits(slash < 0 ? "" : pattern.substring(slash + 1), request.subresource());
    }

    private static boolean fits(String pattern, String value) {
      return pattern.equals("*") || pattern.equals(value);
    }

    private static boolean has(List<String> patterns, String value) {
      return patterns.contains("*") || patterns.contains(value);
    }
  }
}
