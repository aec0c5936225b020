package kemudi.server.auth.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.join.JoinToken;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.Remembered;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Ledger;

/// Issues tokens and judges those that are shown. A signature is verified once; whether the token's
/// objects still exist is asked each time.
public final class Tokens {
  public static final String ISSUER = "https://kubernetes.default.svc.cluster.local";

  /// A token must have one of these audiences to be good for the API.
  public static final List<String> API_AUDIENCES = List.of(ISSUER);

  /// How far clocks may differ, and how long a token outlives the deadline of its object's
  /// deletion.
  private static final Duration LEEWAY = Duration.ofMinutes(1);

  private static final int REMEMBERED_TOKENS = 1024;

  private final Keyring keys;
  private final Ledger ledger;
  private final OtherIssuer otherIssuer;
  private final Client client;
  private final InstantSource clock;
  private final Informer<ServiceAccount> accounts;
  private final Informer<Pod> pods;
  private final Remembered<String, Signed> signed = new Remembered<>(REMEMBERED_TOKENS, this::read);

  /// A good token's user, and those of the wanted audiences that it is for.
  ///
  /// @param ties the uids of the objects with which it ends
  public record Bearer(User user, List<String> audiences, Instant expiry, List<String> ties) {}

  /// Judges the tokens that none of our keys has signed.
  @FunctionalInterface
  public interface OtherIssuer {
    /// Throws [Refused] unless the token is good now, for the API.
    Bearer verify(String token);
  }

  /// Says why a token is no good, without quoting it.
  public static final class Refused extends RuntimeException {
    public Refused(String why) {
      super(why, null, false, false);
    }
  }

  /// What a token with a good signature says, read once.
  private record Signed(
      Claims claims, Bearer bearer, Claims.Named account, VerifyingKey key, String id) {}

  public Tokens(
      Keyring keys,
      Ledger ledger,
      OtherIssuer otherIssuer,
      Client client,
      Informers informers,
      InstantSource clock) {
    this.keys = keys;
    this.ledger = ledger;
    this.otherIssuer = otherIssuer;
    this.client = client;
    this.clock = clock;
    this.accounts = informers.of(ServiceAccount.TYPE);
    this.pods = informers.of(Pod.TYPE);
  }

  /// A token that ends with its life, its account or the objects that it is bound to. Beside a pod,
  /// a node is named only for information.
  public String issue(
      ServiceAccount account, List<String> audiences, Duration life, List<Resource<?>> bound) {
    Claims claims = Claims.expiring(account, audiences, clock.instant(), life);
    for (Resource<?> object : bound) {
      claims = claims.naming(object);
    }
    return keys.signer().sign(claims.json());
  }

  /// A token that never expires, and is good while this Secret holds it.
  String issueInto(Secret secret, ServiceAccount account) {
    return keys.signer().sign(Claims.stored(account, secret).json());
  }

  /// Throws [Refused] unless the token is good now, for one of these audiences.
  public Bearer verify(String token, List<String> audiences) {
    if (keys.namedBy(token).isEmpty() && !Collections.disjoint(audiences, API_AUDIENCES)) {
      return otherIssuer.verify(token);
    }
    Signed known = signed.get(token);
    Claims claims = known.claims();
    Bearer bearer = known.bearer();
    List<String> shared = new ArrayList<>(audiences);
    shared.retainAll(bearer.audiences());
    if (shared.isEmpty()) {
      throw new Refused(
          "token audiences "
              + claims.audiences()
              + " is invalid for the target audiences "
              + audiences);
    }
    if (claims.isStored()) {
      // Its key may be retired: whoever has that still cannot put a token into the Secret.
      requireStored(token, claims.storedIn());
      if (ledger.isRevoked(known.id())) {
        throw new Refused("the token has been revoked");
      }
    } else if (keys.isRetired(known.key())) {
      throw new Refused("the key that signed the token has been retired");
    } else {
      requireTimely(claims.notBefore(), bearer.expiry());
      requireBoundObject(claims);
    }
    requirePresent(ServiceAccount.TYPE, claims.namespace(), known.account(), accounts::find);
    return new Bearer(bearer.user(), shared, bearer.expiry(), bearer.ties());
  }

  private Signed read(String token) {
    Supplier<Refused> invalid = () -> new Refused("invalid bearer token");
    VerifyingKey key = keys.namedBy(token).orElseThrow(invalid);
    Claims claims = new Claims(key.verify(token).orElseThrow(invalid));
    Instant end = claims.isStored() ? Instant.MAX : claims.expiry().plus(LEEWAY);
    Bearer bearer = new Bearer(claims.user(), claims.audiences(), end, claims.ties());
    return new Signed(claims, bearer, claims.account(), key, idOf(token));
  }

  /// It leaves out the signature, which can be written in several ways.
  static String idOf(String token) {
    String signed = token.substring(0, Math.max(0, token.lastIndexOf('.')));
    return "token-" + JoinToken.sha256(signed.getBytes(UTF_8)).substring(0, 16);
  }

  private void requireTimely(Instant start, Instant end) {
    Instant now = clock.instant();
    if (now.isAfter(end)) {
      throw new Refused("service account token has expired");
    } else if (now.isBefore(start) && now.plus(LEEWAY).isBefore(start)) {
      throw new Refused("service account token is not valid yet");
    }
  }

  private void requireBoundObject(Claims claims) {
    Claims.Named pod = claims.named(Pod.TYPE);
    Claims.Named node = claims.named(Node.TYPE);
    Claims.Named secret = claims.named(Secret.TYPE);
    if (!pod.name().isEmpty()) {
      requirePresent(Pod.TYPE, claims.namespace(), pod, pods::find);
    } else if (!node.name().isEmpty()) {
      requirePresent(Node.TYPE, "", node, _ -> Optional.empty());
    } else if (!secret.name().isEmpty()) {
      requirePresent(Secret.TYPE, claims.namespace(), secret, _ -> Optional.empty());
    }
  }

  private void requireStored(String token, ObjectKey secret) {
    byte[] stored =
        client
            .find(Secret.TYPE, secret)
            .filter(found -> !found.isDeleting())
            .orElse(Secret.EMPTY)
            .data()
            .get(TokenSecrets.TOKEN);
    if (stored == null || !MessageDigest.isEqual(stored, token.getBytes(UTF_8))) {
      throw new Refused("Token has been invalidated");
    }
  }

  /// Asks the store only if a mirror lacks the object, which may be too new for it.
  private <T extends Resource<T>> void requirePresent(
      ResourceType<T> type,
      String namespace,
      Claims.Named named,
      Function<ObjectKey, Optional<T>> mirror) {
    ObjectKey objectKey = new ObjectKey(namespace, named.name());
    Predicate<T> same = object -> object.uid().equals(named.uid());
    Optional<T> mirrored = mirror.apply(objectKey).filter(same);
    Optional<T> found = mirrored.isPresent() ? mirrored : client.find(type, objectKey).filter(same);
    Instant deadline = found.isEmpty() ? Instant.MIN : found.get().metadata().deletionTimestamp();
    if (deadline != null && deadline.isBefore(clock.instant().minus(LEEWAY))) {
      throw new Refused("service account token has been invalidated");
    }
  }
}
