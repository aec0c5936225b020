package kemudi.model.pki;

import java.security.cert.X509Certificate;
import java.util.HexFormat;

/// How a certificate is named in order to revoke it. Its hash would not do: whoever holds one can
/// write its signature in another way that is just as valid.
public final class Serials {
  /// The `extra` of an access review that names the certificate which the user has shown.
  public static final String EXTRA = "kemudi.io/certificate";

  private Serials() {}

  public static String idOf(X509Certificate certificate) {
    return "cert-" + HexFormat.of().toHexDigits(certificate.getSerialNumber().longValue());
  }
}
