package kemudi.model.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.SocketAddress;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Subject;

/// The two ends of a connection, and who its client certificate says is calling.
public record Peer(IpAddress source, IpAddress called, Optional<Subject> certified) {
  static Peer of(HttpConnection connection) {
    return new Peer(
        address(connection.remoteAddress()), address(connection.localAddress()), shown(connection));
  }

  private static IpAddress address(SocketAddress end) {
    return IpAddress.parse(end.hostAddress().replaceFirst("%.*", ""));
  }

  private static Optional<Subject> shown(HttpConnection connection) {
    SSLSession session = connection.sslSession();
    try {
      return session == null
          ? Optional.empty()
          : Stream.of(session.getPeerCertificates())
              .findFirst()
              .map(certificate -> Subject.of((X509Certificate) certificate));
    } catch (SSLPeerUnverifiedException _) {
      return Optional.empty();
    }
  }
}
