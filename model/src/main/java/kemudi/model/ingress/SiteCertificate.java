package kemudi.model.ingress;

import kemudi.model.object.ObjectKey;

/// The certificate that a host asks for. The cluster's CA stands in for one that is of no use.
public sealed interface SiteCertificate {
  Source source();

  record InSecret(Source source, ObjectKey secret) implements SiteCertificate {}

  /// A key and a chain, as PEM text in a Route.
  record Inline(Source source, String pem) implements SiteCertificate {
    /// Leaves the key out, so that it cannot reach a log.
    @Override
    public String toString() {
      return "the certificate in " + source;
    }
  }

  /// TLS is asked for, and no certificate named.
  record Unnamed(Source source) implements SiteCertificate {}
}
