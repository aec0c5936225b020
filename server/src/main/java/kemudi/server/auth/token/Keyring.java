package kemudi.server.auth.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Pem;
import kemudi.server.auth.ledger.Records;
import kemudi.server.keys.RotatingKey;
import kemudi.server.kinds.deploymentconfigs.Version;

/// The keys that sign tokens. The first is a file that every server has. From the first rotation on
/// they are one record, so all servers change over in the same revision. It holds one private key,
/// sealed with a secret of the cluster's authority.
public final class Keyring implements RotatingKey {
  /// The sort of its record.
  public static final String SORT = "keys";

  private static final String NAME = "tokens";
  private static final ObjectKey RECORD = Records.key(SORT, NAME);

  /// Within this time a node replaces every token that it has mounted in a pod, however long its
  /// life.
  private static final Duration RENEWAL = Duration.ofDays(1);

  private static final int NONCE_BYTES = 12;

  /// The public half of a key. A retired one is kept for the tokens in Secrets.
  private record Held(VerifyingKey key, Instant created, boolean retired) {
    static Held of(JsonObject json) {
      return new Held(
          new VerifyingKey(Pem.publicKey(json.string("key"))),
          Instant.parse(json.string("created")),
          json.isTrue("retired"));
    }

    JsonObject json() {
      JsonObject json = JsonObject.of("key", key.pem()).with("created", created.toString());
      return retired ? json.with("retired", true) : json;
    }
  }

  /// @param held the signer's comes first
  private record Ring(SigningKey signer, List<Held> held, Optional<ConfigMap> stored) {}

  private final Records records;
  private final CertificateAuthority authority;
  private final InstantSource clock;
  private final Supplier<Ring> ring;

  public Keyring(
      SigningKey first, Records records, CertificateAuthority authority, InstantSource clock) {
    this.records = records;
    this.authority = authority;
    this.clock = clock;
    Held original =
        new Held(
            first.publicHalf(), CertificateAuthority.issueTime(authority.certificate()), false);
    this.ring =
        records.view(
            RECORD,
            stored ->
                stored.map(this::read).orElseGet(() -> new Ring(first, List.of(original), stored)));
  }

  private Ring read(ConfigMap stored) {
    JsonObject json = JsonReader.readObject(stored.data().getOrDefault("ring", ""));
    return new Ring(
        new SigningKey(unseal(json.string("signer"))),
        json.array("keys").objects().stream().map(Held::of).toList(),
        Optional.of(stored));
  }

  SigningKey signer() {
    return ring.get().signer();
  }

  /// The key, retired or not, that a token's header names.
  Optional<VerifyingKey> namedBy(String token) {
    for (Held each : ring.get().held()) {
      if (each.key().isNamedBy(token)) {
        return Optional.of(each.key());
      }
    }
    return Optional.empty();
  }

  boolean isRetired(VerifyingKey key) {
    for (Held each : ring.get().held()) {
      if (each.key().id().equals(key.id())) {
        return each.retired();
      }
    }
    return true;
  }

  /// Those that count, as JSON Web Keys.
  JsonArray webKeys() {
    return JsonArray.from(counting(ring.get()), each -> each.key().webKey());
  }

  private static List<Held> counting(Ring ring) {
    return ring.held().stream().filter(each -> !each.retired()).toList();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Version> versions() {
    Ring now = ring.get();
    return counting(now).stream()
        .map(
            each ->
                new Version(each.key().id(), each.created(), each.equals(now.held().getFirst())))
        .toList();
  }

  @Override
  public void rotate() {
    Ring now = ring.get();
    SigningKey fresh = SigningKey.create();
    Held held =
        new Held(fresh.publicHalf(), clock.instant().truncatedTo(ChronoUnit.SECONDS), false);
    save(now, fresh, Stream.concat(Stream.of(held), now.held().stream()).toList());
  }

  @Override
  public void retire(boolean force) {
    Ring now = ring.get();
    if (counting(now).size() == 1) {
      return;
    }
    Held current = now.held().getFirst();
    Instant safe = current.created().plus(RENEWAL);
    if (!force && clock.instant().isBefore(safe)) {
      throw new Problem(
          "key-in-use",
          "Pods may hold tokens from the old key until " + safe,
          "Try again then. With --force it ends now, and those pods are refused until they are renewed or restarted.");
    }
    save(
        now,
        now.signer(),
        now.held().stream()
            .map(each -> new Held(each.key(), each.created(), !each.equals(current)))
            .toList());
  }

  /// Fails with a conflict if another server has changed the keys since `before`.
  private void save(Ring before, SigningKey signer, List<Held> held) {
    JsonObject json =
        JsonObject.of("signer", seal(signer.pem())).with("keys", JsonArray.from(held, Held::json));
    ConfigMap record =
        before
            .stored()
            .orElseGet(() -> Records.blank(SORT, NAME))
            .putInData("ring", json.toString());
    var _ =
        before.stored().isPresent()
            ? records.client().update(record)
            : records.client().create(record);
  }

  private String seal(String text) {
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    Base64.Encoder base64 = Base64.getEncoder();
    // Twelve bytes need no padding, so the two parts decode as one.
    return base64.encodeToString(nonce)
        + base64.encodeToString(crypt(Cipher.ENCRYPT_MODE, nonce, text.getBytes(UTF_8)));
  }

  private String unseal(String sealed) {
    byte[] bytes = Base64.getDecoder().decode(sealed);
    return new String(
        crypt(
            Cipher.DECRYPT_MODE,
            Arrays.copyOf(bytes, NONCE_BYTES),
            Arrays.copyOfRange(bytes, NONCE_BYTES, bytes.length)),
        UTF_8);
  }

  private byte[] crypt(int mode, byte[] nonce, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          mode,
          new SecretKeySpec(authority.secretFor("token keys"), "AES"),
          new GCMParameterSpec(128, nonce));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw new Problem(
          "token-key-unreadable",
          "The key that signs tokens was sealed by another certificate authority than that in pki/ca.pem",
          "Put that file back from a backup.",
          e);
    }
  }
}
