package kemudi.server.auth.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.AccountNames;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.context.ServerContext;

/// Fills each Secret of the type `kubernetes.io/service-account-token` with a token of the account
/// that it names, and deletes it once that account is gone.
public final class TokenSecrets implements Component {
  static final String TYPE = "kubernetes.io/service-account-token";
  static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";
  static final String TOKEN = "token";

  /// Selects them.
  public static final Query ALL = Query.ALL.withField("type", TYPE);

  private static final String ACCOUNT_UID = "kubernetes.io/service-account.uid";

  private final Client client;
  private final Tokens tokens;
  private final String authority;
  private final Informer<Secret> secrets;
  private final Informer<ServiceAccount> accounts;
  private final WorkQueue<ObjectKey> queue;

  public TokenSecrets(ServerContext context, Tokens tokens) {
    this.client = context.client();
    this.tokens = tokens;
    this.authority = context.authority().pem();
    this.secrets = context.informers().of(Secret.TYPE, ALL);
    this.accounts = context.informers().of(ServiceAccount.TYPE);
    this.queue = new WorkQueue<>("token secrets", context.timers());
  }

  @Override
  public void start() {
    Index<ObjectKey, Secret> byAccount =
        secrets.index("account", secret -> List.of(accountOf(secret)));
    secrets.onChange(secret -> queue.add(secret.key()));
    accounts.onChange(
        account -> byAccount.get(account.key()).forEach(secret -> queue.add(secret.key())));
    queue.serve(2, this::reconcile);
  }

  private Next reconcile(ObjectKey key) {
    secrets.find(key).filter(secret -> !secret.isDeleting()).ifPresent(this::reconcile);
    return Next.DONE;
  }

  private void reconcile(Secret secret) {
    String uid = secret.annotations().getOrDefault(ACCOUNT_UID, "");
    Optional<ServiceAccount> account =
        client
            .find(ServiceAccount.TYPE, accountOf(secret))
            .filter(found -> uid.isEmpty() || found.uid().equals(uid));
    if (account.isPresent()) {
      Secret filled = filled(secret, account.get());
      if (!filled.equals(secret)) {
        client.update(filled);
      }
    } else if (!uid
        .isEmpty()) { // one that never had an account waits: a manifest may list it first
      client.delete(secret);
    }
  }

  private Secret filled(Secret secret, ServiceAccount account) {
    Secret filled =
        secret
            .editMetadata(metadata -> metadata.putInAnnotations(ACCOUNT_UID, account.uid()))
            .putInData("ca.crt", authority.getBytes(UTF_8))
            .putInData("namespace", secret.namespace().getBytes(UTF_8));
    return tokenIn(secret).isEmpty()
        ? filled.putInData(TOKEN, tokens.issueInto(secret, account).getBytes(UTF_8))
        : filled;
  }

  /// The token in a Secret, once it has one.
  public static Optional<Credential> describe(Secret secret) {
    return Optional.of(tokenIn(secret))
        .filter(token -> !token.isEmpty() && !secret.isDeleting())
        .map(
            token ->
                new Credential(
                    Tokens.idOf(token),
                    Credential.Kind.TOKEN,
                    AccountNames.user(accountOf(secret)),
                    List.of(),
                    "Secret " + secret.key(),
                    secret.metadata().creationTimestampOr(Instant.EPOCH),
                    Optional.empty(),
                    false));
  }

  /// "" until the Secret has been filled.
  static String tokenIn(Secret secret) {
    return new String(secret.data().getOrDefault(TOKEN, new byte[0]), UTF_8);
  }

  private static ObjectKey accountOf(Secret secret) {
    return new ObjectKey(secret.namespace(), secret.annotations().getOrDefault(ACCOUNT_NAME, ""));
  }

  @Override
  public void close() {
    queue.close();
  }
}
