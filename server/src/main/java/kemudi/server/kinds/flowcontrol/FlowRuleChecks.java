package kemudi.server.kinds.flowcontrol;

import java.util.List;
import kemudi.model.api.flowcontrol.NonResourcePolicyRule;
import kemudi.model.api.flowcontrol.PolicyRulesWithSubjects;
import kemudi.model.api.flowcontrol.ResourcePolicyRule;
import kemudi.model.api.flowcontrol.ServiceAccountSubject;
import kemudi.model.api.flowcontrol.Subject;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;

/// Checks a rule that says whose requests, and which, belong to a flow.
final class FlowRuleChecks {
  private static final String ANY = "*";
  private static final List<String> VERBS =
      List.of(
          "create",
          "delete",
          "deletecollection",
          "get",
          "list",
          "patch",
          "proxy",
          "update",
          "watch");

  private FlowRuleChecks() {}

  static void validate(PolicyRulesWithSubjects rule, FieldErrors errors) {
    if (rule.subjects().isEmpty()) {
      errors.at("subjects").required("subjects must contain at least one value");
    }
    errors.at("subjects").each(rule.subjects(), FlowRuleChecks::subject);
    if (rule.resourceRules().isEmpty() && rule.nonResourceRules().isEmpty()) {
      errors.required("at least one of resourceRules and nonResourceRules has to be non-empty");
    }
    errors.at("resourceRules").each(rule.resourceRules(), FlowRuleChecks::resources);
    errors.at("nonResourceRules").each(rule.nonResourceRules(), FlowRuleChecks::urls);
  }

  private static void subject(Subject subject, FieldErrors errors) {
    String kind = subject.kind();
    if (!errors.at("kind").requireOneOf(kind, "Group", "ServiceAccount", "User")) {
      return;
    }
    for (String each : List.of("ServiceAccount", "User", "Group")) {
      String field = Character.toLowerCase(each.charAt(0)) + each.substring(1);
      FieldErrors at = errors.at(field);
      if (!each.equals(kind)) {
        if (subject.json().has(field)) {
          at.forbidden(field + " is forbidden when subject kind is not '" + each + "'");
        }
      } else if (!subject.json().has(field)) {
        at.required(field + " is required when subject kind is '" + kind + "'");
      } else if (kind.equals("ServiceAccount")) {
        account(subject.serviceAccountOrEmpty(), at);
      } else {
        at.at("name").requireSet(subject.json().object(field).string("name"));
      }
    }
  }

  private static void account(ServiceAccountSubject account, FieldErrors errors) {
    if (!account.name().equals(ANY)) {
      errors.at("name").requireSetName(account.name(), NameRule.DNS_SUBDOMAIN);
    }
    if (account.namespace().isEmpty()) {
      errors.at("namespace").required("must specify namespace for service account");
    } else {
      errors.at("namespace").requireName(account.namespace(), NameRule.DNS_LABEL);
    }
  }

  private static void resources(ResourcePolicyRule rule, FieldErrors errors) {
    verbs(rule.verbs(), errors.at("verbs"));
    isSpecific(
        rule.apiGroups(),
        "resource rules must supply at least one api group",
        "api groups",
        errors.at("apiGroups"));
    isSpecific(
        rule.resources(),
        "resource rules must supply at least one resource",
        "resources",
        errors.at("resources"));
    if ((!rule.clusterScope() || !rule.namespaces().isEmpty())
        && isSpecific(
            rule.namespaces(),
            "resource rules that are not cluster scoped must supply at least one namespace",
            "namespaces",
            errors.at("namespaces"))) {
      errors
          .at("namespaces")
          .each(
              rule.namespaces(),
              (namespace, at) ->
                  NameRule.DNS_LABEL
                      .problems(namespace)
                      .forEach(
                          problem ->
                              at.invalid(
                                  namespace,
                                  "each member of this list must be '*' or a DNS-1123 label; "
                                      + problem)));
    }
  }

  private static void urls(NonResourcePolicyRule rule, FieldErrors errors) {
    verbs(rule.verbs(), errors.at("verbs"));
    if (isSpecific(
        rule.nonResourceURLs(),
        "nonResourceURLs must contain at least one value",
        "non-resource URLs",
        errors.at("nonResourceURLs"))) {
      errors.at("nonResourceURLs").each(rule.nonResourceURLs(), FlowRuleChecks::url);
    }
  }

  private static void url(String path, FieldErrors errors) {
    if (errors.require(!path.isEmpty(), path, "must not be empty")
        && errors.require(path.startsWith("/"), path, "must start with slash")
        && errors.require(!path.contains(" "), path, "must not contain white-space")
        && errors.require(!path.contains("//"), path, "must not contain double slash")) {
      errors.require(
          !path.replaceFirst("/\\*$", "").contains(ANY),
          path,
          "wildcard can only do suffix matching");
    }
  }

  private static void verbs(List<String> verbs, FieldErrors errors) {
    if (isSpecific(verbs, "verbs must contain at least one value", "verbs", errors)
        && !VERBS.containsAll(verbs)) {
      errors.notSupported(verbs, VERBS);
    }
  }

  /// A list is either `*` alone or some names. Returns whether it is names.
  private static boolean isSpecific(
      List<String> items, String ifEmpty, String plural, FieldErrors errors) {
    if (items.isEmpty()) {
      errors.required(ifEmpty);
    } else if (items.contains(ANY)) {
      errors.require(
          items.size() == 1, items, "if '*' is present, must not specify other " + plural);
    }
    return !items.isEmpty() && !items.contains(ANY);
  }
}
