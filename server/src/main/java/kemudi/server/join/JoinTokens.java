package kemudi.server.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.join.JoinToken;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.context.ServerContext;

/// Makes and checks join tokens. Each has a Secret that is named after its hash and holds nothing
/// secret; deleting that revokes it.
public final class JoinTokens {
  private static final String NAMESPACE = "kube-system";
  private static final String TYPE = "kemudi/join-token";
  private static final String EXPIRY = "kemudi/expiry";
  private static final String ROLE = "kemudi/role";
  private static final String SERVER = "server";
  private static final String NEW_ONE = "Run `kemudi token` on the server for a new one.";

  /// Selects their Secrets.
  public static final Query ALL = Query.in(NAMESPACE).withField("type", TYPE);

  private final ServerContext context;

  public JoinTokens(ServerContext context) {
    this.context = context;
  }

  /// Makes a token that any number of machines may use until it expires, and clears away those that
  /// have.
  public JoinToken issue(List<String> hosts, int port, Duration life) {
    return issue(hosts, port, life, false);
  }

  /// The same, for machines that are to be servers.
  public JoinToken issueForServers(List<String> hosts, int port, Duration life) {
    return issue(hosts, port, life, true);
  }

  private JoinToken issue(List<String> hosts, int port, Duration life, boolean forServer) {
    Client client = context.client();
    Instant now = context.timers().instant();
    client.list(Secret.TYPE, ALL).items().stream()
        .filter(record -> !now.isBefore(expiry(record)))
        .forEach(client::delete);
    byte[] secret = new byte[JoinToken.SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    JoinToken token =
        new JoinToken(
            hosts,
            port,
            JoinToken.hashOf(context.authority().certificate()),
            HexFormat.of().formatHex(secret),
            now.plus(life).truncatedTo(ChronoUnit.MILLIS),
            forServer);
    client.create(
        Secret.TYPE
            .named(key(token))
            .withType(TYPE)
            .editMetadata(
                metadata ->
                    metadata
                        .putInAnnotations(EXPIRY, token.expiry().toString())
                        .putInAnnotations(ROLE, forServer ? SERVER : "worker")));
    return token;
  }

  /// Throws a [Problem] unless this server made the token and it is still good.
  void check(JoinToken token) {
    Optional<Secret> record =
        context
            .client()
            .find(Secret.TYPE, key(token))
            .filter(found -> found.type().equals(TYPE) && !found.isDeleting());
    // The token's own word counts only for the message, once its record has been cleared away.
    Instant expiry = record.map(JoinTokens::expiry).orElse(token.expiry());
    if (!context.timers().instant().isBefore(expiry)) {
      throw new Problem(
          "token-expired",
          "The token expired at " + expiry.truncatedTo(ChronoUnit.SECONDS),
          NEW_ONE);
    }
    if (record.isEmpty()) {
      throw new Problem(
          "token-unknown", "The server does not know this token: it has been revoked", NEW_ONE);
    }
    if (token.forServer() && !SERVER.equals(record.get().annotations().get(ROLE))) {
      throw notForServers();
    }
  }

  /// The token that a Secret stands for.
  public static Credential describe(Secret record) {
    return new Credential(
        idOf(record.key()),
        Credential.Kind.JOIN,
        "",
        List.of(),
        SERVER.equals(record.annotations().get(ROLE)) ? "for servers" : "for workers",
        record.metadata().creationTimestampOr(Instant.EPOCH),
        Optional.of(expiry(record)),
        false);
  }

  /// As it is listed and audited.
  public static String idOf(JoinToken token) {
    return idOf(key(token));
  }

  private static String idOf(ObjectKey record) {
    return "join-" + JoinToken.sha256(record.name().getBytes(UTF_8)).substring(0, 16);
  }

  static Problem notForServers() {
    return new Problem(
        "token-for-workers",
        "The token was made for workers",
        "Run `kemudi token --server` on a server.");
  }

  private static ObjectKey key(JoinToken token) {
    return new ObjectKey(
        NAMESPACE,
        "kemudi-join-" + JoinToken.sha256(token.secret().getBytes(UTF_8)).substring(0, 40));
  }

  private static Instant expiry(Secret record) {
    try {
      return Instant.parse(record.metadata().annotations().getOrDefault(EXPIRY, ""));
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }
}
