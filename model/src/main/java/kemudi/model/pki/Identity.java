package kemudi.model.pki;

/// What one end of a TLS connection needs, each as PEM text: its certificate, its key, and the
/// authority by which it checks the other end.
public record Identity(String certificate, String key, String authority) {
  /// Leaves the key out, so that it cannot reach a log.
  @Override
  public String toString() {
    return "Identity[" + Pem.certificate(certificate).getSubjectX500Principal() + "]";
  }
}
