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

/// What is known of a connection from its start. It is read once, as asking TLS is costly.
///
/// @param certificate the client's, which TLS has checked against the listener's trust
record Handshake(Peer peer, Optional<X509Certificate> certificate) {
  static Handshake of(HttpConnection connection) {
    Optional<X509Certificate> certificate = shown(connection);
    return new Handshake(
        new Peer(
            address(connection.remoteAddress()),
            address(connection.localAddress()),
            certificate.map(Subject::of)),
        certificate);
  }

  private static IpAddress address(SocketAddress end) {
    return IpAddress.parse(end.hostAddress().replaceFirst("%.*", ""));
  }

  private static Optional<X509Certificate> shown(HttpConnection connection) {
    SSLSession session = connection.sslSession();
    try {
      return session == null
          ? Optional.empty()
          : Stream.of(session.getPeerCertificates()).findFirst().map(X509Certificate.class::cast);
    } catch (SSLPeerUnverifiedException _) {
      return Optional.empty();
    }
  }
}
