package kemudi.server.auth.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.interfaces.ECPublicKey;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import kemudi.model.join.JoinToken;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.pki.Pem;
import org.bouncycastle.util.BigIntegers;

/// The public half of a [SigningKey]. The algorithm is always ES256, whatever a token's header
/// claims.
final class VerifyingKey {
  static final String ALGORITHM = "SHA256withECDSAinP1363Format";
  static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
  private static final int COORDINATE_BYTES = 32;

  private final ECPublicKey key;
  private final String id;
  private final String header;

  VerifyingKey(PublicKey key) {
    this.key = (ECPublicKey) key;
    this.id = BASE64.encodeToString(HexFormat.of().parseHex(JoinToken.sha256(key.getEncoded())));
    this.header =
        BASE64.encodeToString(JsonWriter.bytes(JsonObject.of("alg", "ES256").with("kid", id)))
            + ".";
  }

  String id() {
    return id;
  }

  /// How each of its tokens begins, up to and with the first dot.
  String header() {
    return header;
  }

  String pem() {
    return Pem.of(key);
  }

  boolean isNamedBy(String token) {
    return token.startsWith(header);
  }

  /// The claims of a token that this key signed. Nothing is parsed before the signature holds.
  Optional<JsonObject> verify(String token) {
    int dot = token.lastIndexOf('.');
    if (!isNamedBy(token) || dot < header.length()) {
      return Optional.empty();
    }
    Base64.Decoder base64 = Base64.getUrlDecoder();
    try {
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(key);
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

  /// As a JSON Web Key.
  JsonObject webKey() {
    return JsonObject.of("use", "sig")
        .with("kty", "EC")
        .with("kid", id)
        .with("crv", "P-256")
        .with("alg", "ES256")
        .with("x", coordinate(key.getW().getAffineX()))
        .with("y", coordinate(key.getW().getAffineY()));
  }

  private static String coordinate(BigInteger value) {
    return BASE64.encodeToString(BigIntegers.asUnsignedByteArray(COORDINATE_BYTES, value));
  }
}
