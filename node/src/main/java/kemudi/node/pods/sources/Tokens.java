package kemudi.node.pods.sources;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.authentication.BoundObjectReference;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.authentication.TokenRequestSpec;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.core.ServiceAccountTokenProjection;
import kemudi.model.client.Client;
import kemudi.model.object.ObjectKey;

/// The service account tokens of one pod, each renewed well before it expires.
public final class Tokens {
  private static final Duration LONGEST_USE = Duration.ofHours(24);

  private record Token(String text, Instant renewAt) {}

  private final Client client;
  private final InstantSource clock;
  private final Map<TokenRequestSpec, Token> held = new HashMap<>();

  public Tokens(Client client, InstantSource clock) {
    this.client = client;
    this.clock = clock;
  }

  public String token(Pod pod, ServiceAccountTokenProjection wanted) {
    TokenRequestSpec spec =
        TokenRequestSpec.EMPTY
            .withAudiences(wanted.audience().isEmpty() ? List.of() : List.of(wanted.audience()))
            .withExpirationSeconds(wanted.expirationSecondsOr(3600))
            .withBoundObjectRef(
                BoundObjectReference.EMPTY
                    .withApiVersion("v1")
                    .withKind("Pod")
                    .withName(pod.name())
                    .withUid(pod.uid()));
    Token token = held.get(spec);
    if (token == null || !clock.instant().isBefore(token.renewAt())) {
      token = request(pod, spec);
      held.put(spec, token);
    }
    return token.text();
  }

  private Token request(Pod pod, TokenRequestSpec spec) {
    String account = pod.spec().serviceAccountName();
    ObjectKey key = new ObjectKey(pod.namespace(), account.isEmpty() ? "default" : account);
    TokenRequest granted =
        new TokenRequest(
            client.create(ServiceAccount.TYPE, key, "token", TokenRequest.EMPTY.withSpec(spec)));
    // From the granted life, not the expiry, so that a clock that differs does not matter.
    Duration use =
        Duration.ofSeconds(
            granted.spec().expirationSecondsOr(spec.expirationSecondsOr(3600)) * 4 / 5);
    return new Token(
        granted.status().token(),
        clock.instant().plus(use.compareTo(LONGEST_USE) < 0 ? use : LONGEST_USE));
  }

  /// When the first of them must be renewed.
  public Optional<Instant> nextRenewal() {
    return held.values().stream().map(Token::renewAt).min(Comparator.naturalOrder());
  }
}
