package kemudi.server.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import kemudi.model.json.JsonObject;

/// One AES-256-GCM key.
///
/// A sealed value is a mark, the key's id, a random nonce and the ciphertext. The place where it is
/// stored is authenticated with it, so it cannot be passed off as another object.
public final class SealingKey {
  /// No JSON text begins with it.
  private static final byte MARK = 1;

  private static final int KEY_BYTES = 32;
  private static final int ID_BYTES = 12;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final int HEAD_BYTES = 1 + ID_BYTES + NONCE_BYTES;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec key;
  private final String id;
  private final Instant created;

  SealingKey(byte[] bits, Instant created) {
    if (bits.length != KEY_BYTES) {
      throw new IllegalArgumentException("a key does not have 256 bits");
    }
    this.key = new SecretKeySpec(bits, "AES");
    this.created = Instant.ofEpochSecond(created.getEpochSecond());
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(bits);
      this.id = HexFormat.of().formatHex(hash, 0, ID_BYTES / 2);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static byte[] randomBits() {
    byte[] bits = new byte[KEY_BYTES];
    RANDOM.nextBytes(bits);
    return bits;
  }

  static SealingKey of(JsonObject json) {
    return new SealingKey(
        Base64.getDecoder().decode(json.string("key")), Instant.parse(json.string("created")));
  }

  JsonObject json() {
    return JsonObject.of("id", id)
        .with("created", created.toString())
        .with("key", Base64.getEncoder().encodeToString(key.getEncoded()));
  }

  /// Tells nothing of the key, and may be shown.
  public String id() {
    return id;
  }

  public Instant created() {
    return created;
  }

  /// The id of the key that sealed a value, or nothing for a plain one.
  static Optional<String> idOf(byte[] stored) {
    return stored.length >= HEAD_BYTES + TAG_BYTES && stored[0] == MARK
        ? Optional.of(new String(stored, 1, ID_BYTES, US_ASCII))
        : Optional.empty();
  }

  byte[] seal(String place, byte[] plain) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    byte[] sealed = new byte[HEAD_BYTES + plain.length + TAG_BYTES];
    ByteBuffer.wrap(sealed).put(MARK).put(id.getBytes(US_ASCII)).put(nonce);
    try {
      cipher(Cipher.ENCRYPT_MODE, place, sealed)
          .doFinal(plain, 0, plain.length, sealed, HEAD_BYTES);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /// Returns nothing for a value that was altered, or sealed for another place.
  Optional<byte[]> open(String place, byte[] sealed) {
    try {
      return Optional.of(
          cipher(Cipher.DECRYPT_MODE, place, sealed)
              .doFinal(sealed, HEAD_BYTES, sealed.length - HEAD_BYTES));
    } catch (AEADBadTagException _) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private Cipher cipher(int mode, String place, byte[] sealed) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * 8, sealed, 1 + ID_BYTES, NONCE_BYTES));
    cipher.updateAAD(place.getBytes(UTF_8));
    return cipher;
  }
}
