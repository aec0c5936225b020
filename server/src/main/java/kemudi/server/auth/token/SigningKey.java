package kemudi.server.auth.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.Signature;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Problem;
import kemudi.model.pki.Pem;

/// Signs JSON Web Tokens with one P-256 key.
public final class SigningKey {
  private final PrivateKey key;
  private final VerifyingKey publicHalf;

  SigningKey(String pem) {
    this.key = Pem.privateKey(pem);
    this.publicHalf = new VerifyingKey(Pem.publicKey(pem));
  }

  public static SigningKey create() {
    KeyPair keys = Pem.newKeyPair();
    return new SigningKey(Pem.of(keys.getPrivate()) + Pem.of(keys.getPublic()));
  }

  /// Opens the key in a file, making it if there is no file.
  public static SigningKey open(Path file) {
    try {
      if (!Files.exists(file)) {
        SafeFiles.writeSecret(file, create().pem());
      }
      return new SigningKey(Files.readString(file));
    } catch (IOException | IllegalArgumentException e) {
      throw new Problem(
          "token-key-unreadable",
          "The key in " + file + " that signs tokens cannot be used: " + e.getMessage(),
          "Put the file back from a backup, or delete it, which ends every service account token.",
          e);
    }
  }

  String sign(JsonObject claims) {
    String content =
        publicHalf.header() + VerifyingKey.BASE64.encodeToString(JsonWriter.bytes(claims));
    try {
      Signature signer = Signature.getInstance(VerifyingKey.ALGORITHM);
      signer.initSign(key);
      signer.update(content.getBytes(UTF_8));
      return content + "." + VerifyingKey.BASE64.encodeToString(signer.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot sign a token", e);
    }
  }

  VerifyingKey publicHalf() {
    return publicHalf;
  }

  /// Both halves.
  String pem() {
    return Pem.of(key) + publicHalf.pem();
  }
}
