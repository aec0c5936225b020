package kemudi.server.auth.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Vertx;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import org.bouncycastle.util.BigIntegers;

/// An OpenID Connect provider on loopback, with an authority of its own.
final class MockIssuer implements AutoCloseable {
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  final CertificateAuthority authority =
      CertificateAuthority.create("issuer", InstantSource.system());
  final AtomicInteger fetches = new AtomicInteger();
  private final KeyPair rsa;
  private volatile KeyPair elliptic = Pem.newKeyPair();
  private final HttpListener listener;

  MockIssuer(Vertx vertx) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      rsa = generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    listener =
        new HttpListener(
            "the issuer",
            vertx,
            HttpListener.secure(
                IpAddress.LOOPBACK,
                0,
                authority.server(Subject.of("issuer"), List.of("127.0.0.1"))),
            exchange ->
                exchange.send(
                    200, "application/json", JsonWriter.bytes(document(exchange.path()))));
    listener.start();
  }

  String url() {
    return "https://127.0.0.1:" + listener.port() + "/staff";
  }

  /// Withdraws the key of its ES256 tokens for a new one.
  void rotate() {
    elliptic = Pem.newKeyPair();
  }

  private JsonObject document(String path) {
    if (path.equals("/staff/.well-known/openid-configuration")) {
      return JsonObject.of("issuer", url()).with("jwks_uri", url() + "/keys");
    }
    fetches.incrementAndGet();
    var modulus = (RSAPublicKey) rsa.getPublic();
    var point = ((ECPublicKey) elliptic.getPublic()).getW();
    return JsonObject.of(
        "keys",
        JsonArray.of(
            JsonObject.of("kty", "oct").with("k", "c2VjcmV0"),
            JsonObject.of("kty", "EC").with("crv", "P-1"),
            JsonObject.of("kty", "RSA")
                .with("kid", "r")
                .with("n", text(modulus.getModulus()))
                .with("e", text(modulus.getPublicExponent())),
            JsonObject.of("kty", "EC")
                .with("kid", "e")
                .with("crv", "P-256")
                .with("x", text(point.getAffineX()))
                .with("y", text(point.getAffineY()))));
  }

  /// An algorithm that it does not know gets no signature.
  String sign(String algorithm, JsonObject claims) throws GeneralSecurityException {
    boolean isElliptic = algorithm.equals("ES256");
    String content =
        BASE64.encodeToString(
                JsonWriter.bytes(
                    JsonObject.of("alg", algorithm).with("kid", isElliptic ? "e" : "r")))
            + "."
            + BASE64.encodeToString(JsonWriter.bytes(claims));
    String name =
        Map.of(
                "RS256",
                "SHA256withRSA",
                "RS512",
                "SHA512withRSA",
                "PS256",
                "RSASSA-PSS",
                "ES256",
                "SHA256withECDSAinP1363Format")
            .get(algorithm);
    if (name == null) {
      return content + ".";
    }
    Signature signer = Signature.getInstance(name);
    if (algorithm.equals("PS256")) {
      signer.setParameter(new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
    }
    signer.initSign((isElliptic ? elliptic : rsa).getPrivate());
    signer.update(content.getBytes(UTF_8));
    return content + "." + BASE64.encodeToString(signer.sign());
  }

  private static String text(BigInteger number) {
    return BASE64.encodeToString(BigIntegers.asUnsignedByteArray(number));
  }

  @Override
  public void close() {
    listener.close();
  }
}
