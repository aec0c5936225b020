package kemudi.server.auth.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.PublicKey;
import java.util.List;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequest;

/// The PKCS #10 request inside a CertificateSigningRequest, whose own signature has been checked.
///
/// @param names its subject's alternative names
public record Petition(PKCS10CertificationRequest request, List<GeneralName> names) {
  private static final int MOST_BYTES = 64 << 10;

  /// Throws [IllegalArgumentException] for a request that cannot be read or is not self-signed.
  public static Petition of(CertificateSigningRequest object) {
    byte[] pem = object.spec().request();
    if (pem.length > MOST_BYTES) {
      throw new IllegalArgumentException("a request may have at most " + MOST_BYTES + " bytes");
    }
    try {
      var request =
          new JcaPKCS10CertificationRequest(
              Pem.content("CERTIFICATE REQUEST", new String(pem, UTF_8)));
      if (!request.isSignatureValid(
          new JcaContentVerifierProviderBuilder().build(publicKey(request)))) {
        throw new IllegalArgumentException("the request is not signed by its own key");
      }
      Extensions extensions = request.getRequestedExtensions();
      GeneralNames names =
          extensions == null
              ? null
              : GeneralNames.fromExtensions(extensions, Extension.subjectAlternativeName);
      return new Petition(request, names == null ? List.of() : List.of(names.getNames()));
    } catch (IOException
        | OperatorCreationException
        | PKCSException
        | IllegalStateException
        | org.bouncycastle.operator.RuntimeOperatorException e) {
      throw new IllegalArgumentException("the request cannot be read: " + e.getMessage(), e);
    }
  }

  /// Whom the API would take the certificate's holder for.
  public Subject subject() {
    return Subject.of(request.getSubject());
  }

  private static PublicKey publicKey(PKCS10CertificationRequest request) throws IOException {
    return new org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter()
        .getPublicKey(request.getSubjectPublicKeyInfo());
  }
}
