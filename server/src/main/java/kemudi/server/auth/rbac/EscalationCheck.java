package kemudi.server.auth.rbac;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.auth.Access;
import kemudi.server.auth.User;
import org.jspecify.annotations.Nullable;

/// Lets nobody write a role or a binding that gives more than they hold themselves, unless they may
/// `escalate` or `bind` that role.
public final class EscalationCheck implements Admission {
  private static final int MOST_RULES_SHOWN = 100;

  /// An aggregating role can gather any rule, so writing one takes all of these.
  private static final List<PolicyRule> EVERYTHING =
      List.of(
          PolicyRule.EMPTY.addToVerbs("*").addToApiGroups("*").addToResources("*"),
          PolicyRule.EMPTY.addToVerbs("*").addToNonResourceURLs("*"));

  private final Rbac rbac;

  public EscalationCheck(Rbac rbac) {
    this.rbac = rbac;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    JsonObject old = request.old();
    if (object == null
        || !request.type().group().equals(Role.TYPE.group())
        || request.context().user().isMaster()
        || (old != null && essence(object).equals(essence(old)))) {
      return;
    }
    if (request.type().equals(Role.TYPE) || request.type().equals(ClusterRole.TYPE)) {
      checkRole(new ClusterRole(object), request); // a Role has the same fields, less one
    } else {
      checkBinding(new RoleRef(object.object("roleRef")), request);
    }
  }

  /// An object without what garbage collection edits, which grants nothing.
  private static JsonObject essence(JsonObject object) {
    return object.edit(
        "metadata",
        metadata ->
            metadata
                .without("ownerReferences")
                .without("finalizers")
                .without("managedFields")
                .without("resourceVersion"));
  }

  private void checkRole(ClusterRole role, AdmissionRequest request) {
    if (may("escalate", request.type(), role.name(), request)) {
      return;
    }
    requireHeld(role.rules(), request);
    JsonObject old = request.old();
    if ((role.aggregationRule() != null || (old != null && old.has("aggregationRule")))
        && !Permissions.missing(rbac.heldBy(request.context().user(), "").rules(), EVERYTHING)
            .isEmpty()) {
      throw request.forbidden("must have cluster-admin privileges to use the aggregationRule");
    }
  }

  private void checkBinding(RoleRef role, AdmissionRequest request) {
    ResourceType<?> type = role.kind().equals(Role.TYPE.kind()) ? Role.TYPE : ClusterRole.TYPE;
    if (!may("bind", type, role.name(), request)) {
      requireHeld(
          rbac.rulesOf(role, request.key().namespace())
              .orElseThrow(() -> ApiException.notFound(type, role.name())),
          request);
    }
  }

  private boolean may(String verb, ResourceType<?> type, String name, AdmissionRequest request) {
    ObjectKey key = new ObjectKey(request.key().namespace(), name);
    return rbac.decide(request.context().user(), Access.ToResource.of(verb, type, key)).allowed();
  }

  private void requireHeld(List<PolicyRule> wanted, AdmissionRequest request) {
    User user = request.context().user();
    List<PolicyRule> missing =
        Permissions.missing(rbac.heldBy(user, request.key().namespace()).rules(), wanted);
    if (!missing.isEmpty()) {
      throw request.forbidden(
          "user \"%s\" (groups=%s) is attempting to grant RBAC permissions not currently held:\n%s"
              .formatted(
                  user.name(),
                  quoted(user.groups()),
                  missing.stream()
                      .limit(MOST_RULES_SHOWN)
                      .map(EscalationCheck::shown)
                      .sorted()
                      .collect(joining("\n"))));
    }
  }

  private static String shown(PolicyRule rule) {
    return Stream.of(
            Map.entry("APIGroups", rule.apiGroups()),
            Map.entry("Resources", rule.resources()),
            Map.entry("NonResourceURLs", rule.nonResourceURLs()),
            Map.entry("ResourceNames", rule.resourceNames()),
            Map.entry("Verbs", rule.verbs()))
        .filter(part -> !part.getValue().isEmpty())
        .map(part -> part.getKey() + ":" + quoted(part.getValue()))
        .collect(joining(", ", "{", "}"));
  }

  private static String quoted(List<String> words) {
    return words.stream().map(word -> Json.of(word).toString()).collect(joining(" ", "[", "]"));
  }
}
