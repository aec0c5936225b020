package kemudi.model.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.Base64;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Pem;

/// A node's request for fresh certificates, for the address that it has now. It proves itself by a
/// signature and not by TLS, so that a machine that was off while its certificate expired can come
/// back.
///
/// @param certificate its client certificate
public record Renewal(String certificate, IpAddress address, String signature) {
  public static final String PATH = Greeting.PATHS + "renewal";
  private static final String ALGORITHM = "SHA256withECDSA";

  public static Renewal signed(String certificate, IpAddress address, PrivateKey key) {
    try {
      Signature signer = Signature.getInstance(ALGORITHM);
      signer.initSign(key);
      signer.update(content(certificate, address));
      return new Renewal(certificate, address, Base64.getEncoder().encodeToString(signer.sign()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /// Whether the authority made the certificate, and the holder of its key this request.
  public boolean isGenuine(X509Certificate authority) {
    try {
      X509Certificate shown = Pem.certificate(certificate);
      shown.verify(authority.getPublicKey());
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(shown.getPublicKey());
      verifier.update(content(certificate, address));
      return verifier.verify(Base64.getDecoder().decode(signature));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      return false;
    }
  }

  private static byte[] content(String certificate, IpAddress address) {
    return (PATH + "\n" + address + "\n" + certificate).getBytes(UTF_8);
  }

  /// Throws [IllegalArgumentException] if it has no address.
  public static Renewal of(JsonObject json) {
    return new Renewal(
        json.string("certificate"),
        IpAddress.parse(json.string("address")),
        json.string("signature"));
  }

  public JsonObject json() {
    return JsonObject.of("certificate", certificate)
        .with("address", address.toString())
        .with("signature", signature);
  }
}
