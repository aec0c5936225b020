package kemudi.app.login;

import java.util.List;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
import kemudi.model.client.Client;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.auth.token.AdminToken;

/// A lasting login to the images of one namespace: a service account, its binding and its token's
/// Secret, all named `registry-NAME`.
public record PushLogin(String namespace, String name) {
  public PushLogin {
    for (String word : List.of(namespace, name)) {
      if (!NameRule.DNS_LABEL.accepts(word)) {
        throw new Problem(
            "bad-name",
            "\"" + word + "\" cannot name a namespace or a login",
            "Use up to 63 lower-case letters, digits and '-'.");
      }
    }
  }

  private ObjectKey key() {
    return new ObjectKey(namespace, "registry-" + name);
  }

  /// Makes what is missing, so a repeat gives the same password.
  public RegistryCredential grant(Client client, String registry, String authority) {
    if (client.find(Namespace.TYPE, ObjectKey.cluster(namespace)).isEmpty()) {
      throw new Problem(
          "no-such-namespace",
          "There is no namespace " + namespace,
          "Make it with `kubectl create namespace " + namespace + "`.");
    }
    client.createIfAbsent(ServiceAccount.TYPE.named(key()));
    client.createIfAbsent(
        RoleBinding.TYPE
            .named(key())
            .withRoleRef(
                RoleRef.EMPTY.withKind(ClusterRole.TYPE.kind()).withName("system:image-pusher"))
            .addToSubjects(
                Subject.EMPTY
                    .withKind(ServiceAccount.TYPE.kind())
                    .withNamespace(namespace)
                    .withName(key().name())));
    return new RegistryCredential(
        registry, namespace, name, AdminToken.lastingTokenOf(client, key()), authority);
  }

  public void revoke(Client client) {
    boolean existed = false;
    for (ResourceType<?> type : List.of(Secret.TYPE, RoleBinding.TYPE, ServiceAccount.TYPE)) {
      existed |= client.delete(type, key(), DeleteOptions.EMPTY);
    }
    if (!existed) {
      throw new Problem(
          "no-such-login",
          "Namespace " + namespace + " has no login " + name,
          "Its logins are the registry-NAME of `kubectl -n "
              + namespace
              + " get serviceaccounts`.");
    }
  }
}
