package kemudi.app.login;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.client.Client;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.model.value.NameRule;
import kemudi.server.auth.User;

/// Whom a kubeconfig is for, and what they are to be given with it.
///
/// @param user "" for the administrator
/// @param namespace where the kubeconfig works and the role is bound, or ""
/// @param role a Role there or a ClusterRole, or ""
public record Applicant(
    String user, List<String> groups, Duration life, String namespace, String role) {
  public static final Subject ADMIN = Subject.of("kemudi-admin", User.MASTERS);

  private static final int LONGEST_NAME = 64; // of a certificate's common name or organization
  private static final Duration LONGEST_LIFE = Duration.ofDays(3650);

  public Applicant {
    if (user.isEmpty() && (!groups.isEmpty() || !role.isEmpty())) {
      throw new Problem(
          "bad-user",
          "The administrator needs no --group or --role",
          "Name someone else with --user.");
    }
    groups.forEach(group -> requireName("group", group));
    if (life.compareTo(LONGEST_LIFE) > 0) {
      throw new Problem("bad-ttl", "--ttl is longer than 3650d", "Give a shorter one.");
    }
    if (!role.isEmpty() && namespace.isEmpty()) {
      throw new Problem(
          "no-namespace",
          "--role is given in one namespace",
          "Name it with --namespace. For all of them, use `kubectl create clusterrolebinding`.");
    }
    if (!namespace.isEmpty() && !NameRule.DNS_LABEL.accepts(namespace)) {
      throw new Problem(
          "bad-name",
          "\"" + namespace + "\" cannot name a namespace",
          "See `kubectl get namespaces`.");
    }
  }

  /// Throws unless this can be the value of `--user` or `--group`.
  public static void requireName(String option, String name) {
    if (name.isEmpty()
        || !name.equals(name.strip())
        || name.length() > LONGEST_NAME
        || User.isReserved(name)
        || name.chars().anyMatch(Character::isISOControl)) {
      throw new Problem(
          "bad-" + option,
          "\"" + name + "\" cannot name a " + option,
          "Give --"
              + option
              + " 1 to "
              + LONGEST_NAME
              + " characters that do not start with system: or kemudi:.");
    }
  }

  public static Applicant of(JsonObject json) {
    return new Applicant(
        json.string("user"),
        json.array("groups").strings(),
        Duration.parse(json.string("life")),
        json.string("namespace"),
        json.string("role"));
  }

  public JsonObject json() {
    return JsonObject.of("user", user)
        .with("groups", JsonArray.ofStrings(groups))
        .with("life", life.toString())
        .with("namespace", namespace)
        .with("role", role);
  }

  public Subject subject() {
    return user.isEmpty() ? ADMIN : new Subject(user, groups);
  }

  /// Binds the role, if there is one and it is not bound yet.
  public void grant(Client client) {
    if (role.isEmpty()) {
      return;
    }
    if (client.find(Namespace.TYPE, ObjectKey.cluster(namespace)).isEmpty()) {
      throw new Problem(
          "no-such-namespace",
          "There is no namespace " + namespace,
          "Make it with `kubectl create namespace " + namespace + "`.");
    }
    RoleBinding binding =
        RoleBinding.TYPE
            .named(new ObjectKey(namespace, "kemudi:" + role + ":" + user.replaceAll("[/%]", "_")))
            .withRoleRef(RoleRef.EMPTY.withKind(kindOfRole(client)).withName(role))
            .addToSubjects(kemudi.model.api.rbac.Subject.EMPTY.withKind("User").withName(user));
    if (!client.createIfAbsent(binding)) {
      RoleBinding found = client.get(RoleBinding.TYPE, binding.key());
      if (!found.roleRef().name().equals(role)
          || found.subjects().stream().noneMatch(each -> each.name().equals(user))) {
        throw new Problem(
            "name-taken",
            "The RoleBinding "
                + binding.key()
                + " is there, and does not give "
                + user
                + " that role",
            "Delete it, or leave out --role and bind the role with kubectl.");
      }
    }
  }

  private String kindOfRole(Client client) {
    boolean isName = NameRule.PATH_SEGMENT.accepts(role);
    if (isName && client.find(Role.TYPE, new ObjectKey(namespace, role)).isPresent()) {
      return Role.TYPE.kind();
    } else if (isName && client.find(ClusterRole.TYPE, ObjectKey.cluster(role)).isPresent()) {
      return ClusterRole.TYPE.kind();
    }
    throw new Problem(
        "no-such-role",
        "There is no ClusterRole \"" + role + "\", nor such a Role in " + namespace,
        "The usual ones are view, edit and admin.");
  }
}
