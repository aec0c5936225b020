package kemudi.node.registry.streams;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509TrustManager;

/// Notes who signed a server's certificate, and trusts nobody: no request follows the handshake.
final class IssuerNote implements X509TrustManager {
  private volatile String issuer = "";

  /// "" until a certificate has been shown.
  String issuer() {
    return issuer;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    issuer = chain[chain.length - 1].getIssuerX500Principal().getName();
    throw new CertificateException("only its issuer was wanted");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("this is no server");
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
