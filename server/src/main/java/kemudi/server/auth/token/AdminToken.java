package kemudi.server.auth.token;

import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// An administrator's token, for clients that cannot show a certificate. It does not expire, and
/// deleting the Secret `kube-system/kemudi-admin` revokes it.
public final class AdminToken {
  /// Of the service account and of its Secret.
  public static final ObjectKey KEY = new ObjectKey("kube-system", "kemudi-admin");

  private static final String PATIENCE_SECONDS = "30";

  private AdminToken() {}

  /// Returns the token, making whatever is missing for it. The client must be an administrator's.
  public static String ensure(Client client) {
    createIfAbsent(client, ServiceAccount.TYPE.named(KEY));
    createIfAbsent(
        client,
        ClusterRoleBinding.TYPE
            .named(ObjectKey.cluster(KEY.name()))
            .withRoleRef(RoleRef.EMPTY.withKind(ClusterRole.TYPE.kind()).withName("cluster-admin"))
            .addToSubjects(
                Subject.EMPTY
                    .withKind(ServiceAccount.TYPE.kind())
                    .withNamespace(KEY.namespace())
                    .withName(KEY.name())));
    return lastingTokenOf(client, KEY);
  }

  /// The token of a service account in the Secret of the same name, which is made if need be.
  public static String lastingTokenOf(Client client, ObjectKey account) {
    createIfAbsent(
        client,
        Secret.TYPE
            .named(account)
            .withType(TokenSecrets.TYPE)
            .editMetadata(
                metadata -> metadata.putInAnnotations(TokenSecrets.ACCOUNT_NAME, account.name())));
    return awaitFilled(client, account);
  }

  private static <T extends Resource<T>> void createIfAbsent(Client client, T object) {
    if (client.find(object.resourceType(), object.key()).isEmpty()) {
      client.createIfAbsent(object);
    }
  }

  private static String awaitFilled(Client client, ObjectKey key) {
    Query secret = Query.in(key.namespace()).withField("metadata.name", key.name());
    try (Watch watch =
        client.watch(
            Call.of(Verb.WATCH, Secret.TYPE, secret)
                .withParameter("timeoutSeconds", PATIENCE_SECONDS))) {
      for (WatchEvent event = watch.next(); event != null; event = watch.next()) {
        String token = TokenSecrets.tokenIn(new Secret(event.object()));
        if (!token.isEmpty() && event.type() != WatchEvent.Type.DELETED) {
          return token;
        }
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
    throw new Problem(
        "admin-token-missing",
        "The Secret " + key + " got no token within " + PATIENCE_SECONDS + " seconds",
        "Delete that Secret and try again.");
  }
}
