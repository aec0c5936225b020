package kemudi.model.pki;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;

/// What one end of a TLS connection needs, each as PEM text: its certificate, its key, and the
/// authority by which it checks the other end.
public record Identity(String certificate, String key, String authority) {
  /// Whether two thirds of the certificate's life have passed, which is when to replace it.
  public boolean isDue(Instant now) {
    X509Certificate parsed = Pem.certificate(certificate);
    Instant end = parsed.getNotAfter().toInstant();
    return now.isAfter(
        end.minus(Duration.between(CertificateAuthority.issueTime(parsed), end).dividedBy(3)));
  }

  /// Leaves the key out, so that it cannot reach a log.
  @Override
  public String toString() {
    return "Identity[" + Pem.certificate(certificate).getSubjectX500Principal() + "]";
  }
}
