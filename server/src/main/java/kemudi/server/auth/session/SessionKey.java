package kemudi.server.auth.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import kemudi.model.join.JoinToken;

/// The two halves of what proves a session. Neither is stored, and neither is of use alone.
public record SessionKey(String cookie, String secret) {
  private static final int RANDOM_BYTES = 32;

  static SessionKey fresh(SecureRandom random) {
    return new SessionKey(word(random), word(random));
  }

  /// Too random to guess, and fit for a URL, a cookie and a subprotocol's name.
  static String word(SecureRandom random) {
    byte[] bytes = new byte[RANDOM_BYTES];
    random.nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  /// Names a record after a secret, without giving that away.
  static String idOf(String secret) {
    return JoinToken.sha256(secret.getBytes(UTF_8)).substring(0, 32);
  }

  String id() {
    return idOf("id " + cookie + " " + secret);
  }

  /// Encrypts a token so that only this key's holder can have it read.
  String seal(String token) {
    return Base64.getEncoder().encodeToString(crypt(Cipher.ENCRYPT_MODE, token.getBytes(UTF_8)));
  }

  String unseal(String sealed) {
    return new String(crypt(Cipher.DECRYPT_MODE, Base64.getDecoder().decode(sealed)), UTF_8);
  }

  /// A key seals one text in its life, so a fixed nonce is safe.
  private byte[] crypt(int mode, byte[] input) {
    try {
      byte[] key =
          MessageDigest.getInstance("SHA-256")
              .digest(("seal " + cookie + " " + secret).getBytes(UTF_8));
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("a session's record is damaged", e);
    }
  }

  /// Leaves both halves out, so that they cannot reach a log.
  @Override
  public String toString() {
    return "SessionKey " + id();
  }
}
