package kemudi.server.auth.rbac;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.server.auth.Access;

/// What policy rules allow.
final class Permissions {
  private static final String ALL = "*";

  /// A rule that spells out more single permissions than this must be covered by one held rule.
  private static final int MOST_COMBINATIONS = 100_000;

  private Permissions() {}

  static boolean allows(PolicyRule rule, Access access) {
    return has(rule.verbs(), access.verb())
        && switch (access) {
          case Access.ToPath to -> hasPath(rule, to.path());
          case Access.ToResource to ->
              has(rule.apiGroups(), to.group())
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
    return wanted.verbs().stream().allMatch(verb -> has(held.verbs(), verb))
        && wanted.apiGroups().stream().allMatch(group -> has(held.apiGroups(), group))
        && wanted.resources().stream().allMatch(resource -> hasResource(held, resource))
        && wanted.nonResourceURLs().stream().allMatch(path -> hasPath(held, path))
        && (held.resourceNames().isEmpty()
            || (!wanted.resourceNames().isEmpty()
                && held.resourceNames().containsAll(wanted.resourceNames())));
  }

  private static boolean has(List<String> allowed, String value) {
    return allowed.contains(value) || allowed.contains(ALL);
  }

  private static boolean hasResource(PolicyRule rule, String resource) {
    int slash = resource.indexOf('/');
    return has(rule.resources(), resource)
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
