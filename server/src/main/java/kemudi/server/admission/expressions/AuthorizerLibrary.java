package kemudi.server.admission.expressions;

import java.util.List;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.Authorizer.Decision;
import kemudi.server.auth.User;
import kemudi.server.cel.library.Functions;
import kemudi.server.cel.library.Type;

/// The `authorizer` variable, with which an expression asks what someone may do.
final class AuthorizerLibrary {
  static final Type<Principal> PRINCIPAL =
      Type.opaque("kubernetes.authorization.Authorizer", Principal.class);
  static final Type<ResourceCheck> RESOURCE =
      Type.opaque("kubernetes.authorization.ResourceCheck", ResourceCheck.class);

  private static final Type<PathCheck> PATH =
      Type.opaque("kubernetes.authorization.PathCheck", PathCheck.class);
  private static final Type<GroupCheck> GROUP =
      Type.opaque("kubernetes.authorization.GroupCheck", GroupCheck.class);
  private static final Type<Decision> DECISION =
      Type.opaque("kubernetes.authorization.Decision", Decision.class);

  record Principal(Authorizer authorizer, User user) {
    Principal serviceAccount(String namespace, String name) {
      return new Principal(
          authorizer,
          User.of(
              "system:serviceaccount:" + namespace + ":" + name,
              "system:serviceaccounts",
              "system:serviceaccounts:" + namespace));
    }

    Decision decide(Access access) {
      return authorizer.decide(user, access);
    }
  }

  record PathCheck(Principal who, String path) {}

  record GroupCheck(Principal who, String group) {}

  record ResourceCheck(GroupCheck in, String resource, String subresource, ObjectKey key) {
    ResourceCheck of(String namespace, String name) {
      return new ResourceCheck(in, resource, subresource, new ObjectKey(namespace, name));
    }

    Decision check(String verb) {
      return in.who()
          .decide(
              new Access.ToResource(
                  verb, in.group(), "*", resource, subresource, key.namespace(), key.name()));
    }
  }

  private AuthorizerLibrary() {}

  static Functions functions() {
    return new Functions()
        .add(
            "serviceAccount",
            true,
            List.of(PRINCIPAL, Type.STRING, Type.STRING),
            PRINCIPAL,
            given -> ((Principal) given[0]).serviceAccount((String) given[1], (String) given[2]))
        .member(
            "path",
            PRINCIPAL,
            Type.STRING,
            PATH,
            (who, path) -> new PathCheck(who, given("path", path)))
        .member(
            "check",
            PATH,
            Type.STRING,
            DECISION,
            (check, verb) -> check.who().decide(new Access.ToPath(verb, check.path())))
        .member("group", PRINCIPAL, Type.STRING, GROUP, GroupCheck::new)
        .member(
            "resource",
            GROUP,
            Type.STRING,
            RESOURCE,
            (group, resource) ->
                new ResourceCheck(group, given("resource", resource), "", ObjectKey.cluster("")))
        .member(
            "subresource",
            RESOURCE,
            Type.STRING,
            RESOURCE,
            (check, name) -> new ResourceCheck(check.in(), check.resource(), name, check.key()))
        .member(
            "namespace",
            RESOURCE,
            Type.STRING,
            RESOURCE,
            (check, name) -> check.of(name, check.key().name()))
        .member(
            "name",
            RESOURCE,
            Type.STRING,
            RESOURCE,
            (check, name) -> check.of(check.key().namespace(), name))
        // RBAC grants no more for a narrower selector, so one changes no answer.
        .member("fieldSelector", RESOURCE, Type.STRING, RESOURCE, (check, _) -> check)
        .member("labelSelector", RESOURCE, Type.STRING, RESOURCE, (check, _) -> check)
        .member("check", RESOURCE, Type.STRING, DECISION, ResourceCheck::check)
        .member("allowed", DECISION, Type.BOOL, Decision::allowed)
        .member("reason", DECISION, Type.STRING, Decision::reason)
        .member("errored", DECISION, Type.BOOL, _ -> false)
        .member("error", DECISION, Type.STRING, _ -> "");
  }

  private static String given(String what, String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException(what + " must not be empty");
    }
    return text;
  }
}
