package kemudi.server.auth.rbac;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.model.json.Json;
import kemudi.model.json.JsonString;
import kemudi.server.auth.Access;

/// What policy rules allow.
final class Permissions {
  private static final String ALL = "*";
  private static final String VERBS = "verbs";
  private static final String GROUPS = "apiGroups";

  /// A rule that spells out more single permissions than this must be covered by one held rule.
  private static final int MOST_COMBINATIONS = 100_000;

  private Permissions() {}

  static boolean allows(PolicyRule rule, Access access) {
    return switch (access) {
      case Access.ToPath to -> hasPath(rule, to.path()) && has(rule, VERBS, to.verb());
      case Access.ToResource to ->
          has(rule, GROUPS, to.group())
              && has(rule, VERBS, to.verb())
              && hasResource(
                  rule,
                  to.subresource().isEmpty()
                      ? to.resource()
                      : to.resource() + "/" + to.subresource())
              && (rule.resourceNames().isEmpty() || rule.resourceNames().contains(to.name()));
    };
  }

  /// The parts of the wanted rules that the held ones do not cover.
  static List<PolicyRule> missing(List<PolicyRule> held, List<PolicyRule> wanted) {
    return wanted.stream()
        .filter(rule -> !anyCovers(held, rule))
        .flatMap(rule -> targets(rule).stream())
        .map(
            target ->
                target.withVerbs(
                    target.verbs().stream()
                        .distinct()
                        .filter(verb -> !anyCovers(held, target.withVerbs(List.of(verb))))
                        .toList()))
        .filter(target -> !target.verbs().isEmpty())
        .distinct()
        .toList();
  }

  /// A rule as one rule for each path, resource or named object.
  private static List<PolicyRule> targets(PolicyRule rule) {
    List<List<String>> names =
        rule.resourceNames().isEmpty()
            ? List.of(List.of())
            : rule.resourceNames().stream().map(List::of).toList();
    double resources = (double) rule.apiGroups().size() * rule.resources().size() * names.size();
    if ((resources + rule.nonResourceURLs().size()) * rule.verbs().size() > MOST_COMBINATIONS) {
      return List.of(rule);
    }
    PolicyRule verbs = PolicyRule.EMPTY.withVerbs(rule.verbs());
    List<PolicyRule> targets = new ArrayList<>();
    for (String group : rule.apiGroups()) {
      for (String resource : rule.resources()) {
        PolicyRule target = verbs.addToApiGroups(group).addToResources(resource);
        names.forEach(name -> targets.add(target.withResourceNames(name)));
      }
    }
    rule.nonResourceURLs().forEach(path -> targets.add(verbs.addToNonResourceURLs(path)));
    return targets;
  }

  private static boolean anyCovers(List<PolicyRule> held, PolicyRule wanted) {
    return held.stream().anyMatch(rule -> covers(rule, wanted));
  }

  private static boolean covers(PolicyRule held, PolicyRule wanted) {
    return wanted.verbs().stream().allMatch(verb -> has(held, VERBS, verb))
        && wanted.apiGroups().stream().allMatch(group -> has(held, GROUPS, group))
        && wanted.resources().stream().allMatch(resource -> hasResource(held, resource))
        && wanted.nonResourceURLs().stream().allMatch(path -> hasPath(held, path))
        && (held.resourceNames().isEmpty()
            || (!wanted.resourceNames().isEmpty()
                && held.resourceNames().containsAll(wanted.resourceNames())));
  }

  /// On the tree itself, since this runs for each rule of each request.
  private static boolean has(PolicyRule rule, String list, String value) {
    List<Json> items = rule.json().array(list).items();
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i) instanceof JsonString(String text)
          && (text.equals(value) || text.equals(ALL))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasResource(PolicyRule rule, String resource) {
    int slash = resource.indexOf('/');
    return has(rule, "resources", resource)
        || (slash >= 0 && rule.resources().contains(ALL + resource.substring(slash)));
  }

  private static boolean hasPath(PolicyRule rule, String path) {
    for (String pattern : rule.nonResourceURLs()) {
      if (pattern.endsWith(ALL)
          ? path.regionMatches(0, pattern, 0, pattern.length() - 1)
          : pattern.equals(path)) {
        return true;
      }
    }
    return false;
  }
}
