package kemudi.app.doctor.login;

import java.net.URI;
import java.net.URISyntaxException;
import java.security.cert.X509Certificate;
import java.util.List;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.model.net.Ports;
import kemudi.model.pki.Pem;

/// Where a kubeconfig says that the API is, and how to know it.
///
/// @param name what its certificate must be for
/// @param authorities none to trust the system's
/// @param insecure whether to take any certificate
record Server(
    Entry entry,
    String host,
    int port,
    String name,
    List<X509Certificate> authorities,
    boolean insecure) {
  private static final String EXAMPLE = "Write it as https://ADDRESS:" + Ports.API + ".";

  /// Throws [Unusable] for a value that kubectl could not use.
  static Server of(Entry cluster) {
    URI url = url(cluster);
    List<X509Certificate> authorities =
        cluster.pem("certificate-authority", Pem::certificates).orElse(List.of());
    boolean insecure = cluster.fields().isTrue("insecure-skip-tls-verify");
    if (insecure && !authorities.isEmpty()) {
      throw cluster.bad(
          "insecure-skip-tls-verify",
          "is set beside a certificate authority, which kubectl refuses",
          "Take insecure-skip-tls-verify out.");
    }
    String name = cluster.text("tls-server-name");
    return new Server(
        cluster,
        url.getHost(),
        url.getPort() < 0 ? Ports.HTTPS : url.getPort(),
        name.isEmpty() ? url.getHost() : name,
        authorities,
        insecure);
  }

  private static URI url(Entry cluster) {
    String text = cluster.text("server");
    if (text.isEmpty()) {
      throw cluster.bad("server", "is missing", EXAMPLE);
    }
    try {
      URI url = new URI(text.contains("://") ? text : "https://" + text).parseServerAuthority();
      if (url.getHost() == null || url.getPort() > 65535) {
        throw cluster.bad("server", "has no usable host and port", EXAMPLE);
      }
      if (!"https".equalsIgnoreCase(url.getScheme())) {
        throw cluster.bad(
            "server",
            "begins with " + url.getScheme() + "://, but the API speaks only TLS",
            EXAMPLE);
      }
      return url;
    } catch (URISyntaxException e) {
      throw cluster.bad("server", "is no URL: " + e.getReason(), EXAMPLE);
    }
  }

  String address() {
    return host + ":" + port;
  }

  Finding fault(LoginCode code, String cause, String fix) {
    return code.at(new Suspect("server", "", address()), cause, fix);
  }
}
