package kemudi.server.auth.rbac;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.auth.Access;
import kemudi.server.auth.AccountNames;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.Freshness;
import kemudi.server.auth.User;

/// Allows what the roles that are bound to a user allow. Bindings are indexed by namespace and
/// subject, so a decision looks at the user's own alone.
public final class Rbac implements Authorizer {
  /// A user or group in the scope of a binding, which is "" for the whole cluster.
  private record Holder(String scope, boolean group, String name) {}

  private final Informer<Role> roles;
  private final Informer<ClusterRole> clusterRoles;
  private final Index<Holder, RoleBinding> bindings;
  private final Index<Holder, ClusterRoleBinding> clusterBindings;
  private final List<Informer<?>> mirrors;
  private final Freshness freshness;

  /// The rules that a user holds, and why there may be fewer than intended.
  public record Held(List<PolicyRule> rules, List<String> problems) {}

  /// One binding's gift to one holder.
  private record Grant(Resource<?> binding, RoleRef role, Holder holder) {
    String explain() {
      String name = binding.name() + (holder.scope().isEmpty() ? "" : "/" + holder.scope());
      Optional<ObjectKey> account =
          holder.group() ? Optional.empty() : AccountNames.parse(holder.name());
      String subject =
          account.isPresent()
              ? "ServiceAccount \"" + account.get().name() + "/" + account.get().namespace()
              : (holder.group() ? "Group \"" : "User \"") + holder.name();
      String source = binding.resourceType().kind() + " \"" + name + "\"";
      return "RBAC: allowed by "
          + source
          + " of "
          + role.kind()
          + " \""
          + role.name()
          + "\" to "
          + subject
          + "\"";
    }

    String lack() {
      return role.kind().toLowerCase(Locale.ROOT)
          + "."
          + role.apiGroup()
          + " \""
          + role.name()
          + "\" not found";
    }
  }

  public Rbac(Informers informers, Freshness freshness) {
    this.roles = informers.of(Role.TYPE);
    this.clusterRoles = informers.of(ClusterRole.TYPE);
    Informer<RoleBinding> local = informers.of(RoleBinding.TYPE);
    Informer<ClusterRoleBinding> global = informers.of(ClusterRoleBinding.TYPE);
    this.bindings = local.index("holder", each -> holders(each.namespace(), each.subjects()));
    this.clusterBindings = global.index("holder", each -> holders("", each.subjects()));
    this.mirrors = List.of(roles, clusterRoles, local, global);
    this.freshness = freshness;
  }

  @Override
  public Decision decide(User user, Access access) {
    String namespace = access instanceof Access.ToResource to ? to.namespace() : "";
    List<String> problems = new ArrayList<>();
    awaitMirrors();
    for (Holder holder : holders(user, namespace)) {
      for (Grant grant : grants(holder)) {
        for (PolicyRule rule : rulesOf(grant, problems)) {
          if (Permissions.allows(rule, access)) {
            return new Decision(true, grant::explain);
          }
        }
      }
    }
    return new Decision(
        false,
        problems.isEmpty()
            ? ""
            : "RBAC: " + (problems.size() == 1 ? problems.getFirst() : problems));
  }

  /// Every rule that applies to a user in a namespace, or for "" in the whole cluster.
  public Held heldBy(User user, String namespace) {
    List<PolicyRule> rules = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    awaitMirrors();
    for (Holder holder : holders(user, namespace)) {
      grants(holder).forEach(grant -> rules.addAll(rulesOf(grant, problems)));
    }
    return new Held(rules.stream().distinct().toList(), problems);
  }

  /// The rules of the role that a binding in this namespace refers to, if there is such a role.
  Optional<List<PolicyRule>> rulesOf(RoleRef role, String namespace) {
    return role.kind().equals(Role.TYPE.kind())
        ? roles.find(new ObjectKey(namespace, role.name())).map(Role::rules)
        : clusterRoles.find(ObjectKey.cluster(role.name())).map(ClusterRole::rules);
  }

  private List<PolicyRule> rulesOf(Grant grant, List<String> problems) {
    Optional<List<PolicyRule>> rules = rulesOf(grant.role(), grant.holder().scope());
    if (rules.isEmpty() && !problems.contains(grant.lack())) {
      problems.add(grant.lack());
    }
    return rules.orElse(List.of());
  }

  private void awaitMirrors() {
    for (Informer<?> mirror : mirrors) {
      freshness.await(mirror);
    }
  }

  private List<Grant> grants(Holder holder) {
    List<Grant> grants = new ArrayList<>();
    if (holder.scope().isEmpty()) {
      for (ClusterRoleBinding each : clusterBindings.get(holder)) {
        grants.add(new Grant(each, each.roleRef(), holder));
      }
    } else {
      for (RoleBinding each : bindings.get(holder)) {
        grants.add(new Grant(each, each.roleRef(), holder));
      }
    }
    return grants;
  }

  /// All that a user is in the whole cluster, and then in a namespace.
  private static List<Holder> holders(User user, String namespace) {
    List<Holder> holders = new ArrayList<>();
    for (String scope : namespace.isEmpty() ? List.of("") : List.of("", namespace)) {
      holders.add(new Holder(scope, false, user.name()));
      for (String group : user.groups()) {
        holders.add(new Holder(scope, true, group));
      }
    }
    return holders;
  }

  private static List<Holder> holders(String scope, List<Subject> subjects) {
    return subjects.stream().map(subject -> holder(scope, subject)).toList();
  }

  private static Holder holder(String scope, Subject subject) {
    if (subject.kind().equals(ServiceAccount.TYPE.kind())) {
      String namespace = subject.namespace().isEmpty() ? scope : subject.namespace();
      return new Holder(scope, false, AccountNames.user(new ObjectKey(namespace, subject.name())));
    }
    return new Holder(scope, subject.kind().equals("Group"), subject.name());
  }
}
