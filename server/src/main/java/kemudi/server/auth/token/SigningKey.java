package kemudi.server.auth.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.interfaces.ECPublicKey;
import java.util.Base64;
import java.util.Optional;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Problem;
import kemudi.model.pki.Pem;

/// Signs and verifies JSON Web Tokens with one P-256 key. The algorithm is always ES256, whatever a
/// token's header claims.
public final class SigningKey {
  private static final String ALGORITHM = "SHA256withECDSAinP1363Format";
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
  private static final int COORDINATE_BYTES = 32;

  private final PrivateKey privateKey;
  private final ECPublicKey publicKey;
  private final String id;
  private final String header;

  private SigningKey(String pem) throws GeneralSecurityException {
    this.privateKey = Pem.privateKey(pem);
    this.publicKey = (ECPublicKey) Pem.publicKey(pem);
    this.id =
        BASE64.encodeToString(MessageDigest.getInstance("SHA-256").digest(publicKey.getEncoded()));
    this.header = encoded(JsonObject.of("alg", "ES256").with("kid", id)) + ".";
  }

  /// Opens the key in a file, making it if there is no file.
  public static SigningKey open(Path file) {
    try {
      if (!Files.exists(file)) {
        KeyPair keys = Pem.newKeyPair();
        SafeFiles.writeSecret(file, Pem.of(keys.getPrivate()) + Pem.of(keys.getPublic()));
      }
      return new SigningKey(Files.readString(file));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new Problem(
          "token-key-unreadable",
          "The key in " + file + " that signs tokens cannot be used: " + e.getMessage(),
          "Put the file back from a backup, or delete it, which ends every service account token.",
          e);
    }
  }

  String sign(JsonObject claims) {
    String content = header + encoded(claims);
    try {
      Signature signer = Signature.getInstance(ALGORITHM);
      signer.initSign(privateKey);
      signer.update(content.getBytes(UTF_8));
      return content + "." + BASE64.encodeToString(signer.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot sign a token", e);
    }
  }

  /// The claims of a token that this key signed. Nothing is parsed before the signature holds.
  Optional<JsonObject> verify(String token) {
    int dot = token.lastIndexOf('.');
    if (!token.startsWith(header) || dot < header.length()) {
      return Optional.empty();
    }
    Base64.Decoder base64 = Base64.getUrlDecoder();
    try {
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(publicKey);
      verifier.update(token.substring(0, dot).getBytes(UTF_8));
      return verifier.verify(base64.decode(token.substring(dot + 1)))
          ? Optional.of(JsonReader.readObject(base64.decode(token.substring(header.length(), dot))))
          : Optional.empty();
    } catch (SignatureException | IllegalArgumentException _) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot verify a token", e);
    }
  }

  /// The public half as a JSON Web Key.
  JsonObject webKey() {
    return JsonObject.of("use", "sig")
        .with("kty", "EC")
        .with("kid", id)
        .with("crv", "P-256")
        .with("alg", "ES256")
        .with("x", coordinate(publicKey.getW().getAffineX()))
        .with("y", coordinate(publicKey.getW().getAffineY()));
  }

  private static String coordinate(BigInteger value) {
    return BASE64.encodeToString(
        org.bouncycastle.util.BigIntegers.asUnsignedByteArray(COORDINATE_BYTES, value));
  }

  private static String encoded(JsonObject part) {
    return BASE64.encodeToString(JsonWriter.bytes(part));
  }
}
