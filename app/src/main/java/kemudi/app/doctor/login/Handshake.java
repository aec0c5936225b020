package kemudi.app.doctor.login;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.model.net.Ports;
import kemudi.model.pki.Pem;
import kemudi.model.value.Times;

/// Finds why a call to the API failed, by taking its first steps one at a time: the name, the
/// connection, and the certificate that is shown. It sends no credential and no request.
final class Handshake {
  private static final int DNS_NAME = 2;
  private static final int IP_ADDRESS = 7;

  private Handshake() {}

  /// Nothing if the server is there and is who it should be.
  static Optional<Finding> fault(
      Server server, Optional<Proxy> proxy, Instant now, Duration patience) {
    try (Socket socket =
        proxy.isPresent()
            ? proxy.get().tunnel(server, patience)
            : connect(server.host(), server.port(), patience)) {
      return faultOn(socket, server, now);
    } catch (UnknownHostException _) {
      return Optional.of(
          server.fault(
              LoginCode.SERVER_NAME_UNKNOWN,
              "The server's name " + server.host() + " does not resolve on this machine.",
              "Add it to DNS or /etc/hosts, or put the server's address in "
                  + server.entry().file()
                  + "."));
    } catch (IOException e) {
      String why = String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT);
      return Optional.of(
          why.contains("refused")
              ? server.fault(
                  LoginCode.SERVER_REFUSES,
                  "Connections to "
                      + server.address()
                      + " are refused: nothing listens there, or a firewall rejects them.",
                  server.port() == Ports.API
                      ? "Run `sudo kemudi doctor` on " + server.host() + "."
                      : "The API's own port is "
                          + Ports.API
                          + ". Mend the server in "
                          + server.entry().file()
                          + ", or whatever forwards port "
                          + server.port()
                          + ".")
              : server.fault(
                  LoginCode.SERVER_SILENT,
                  "Nothing answers at "
                      + server.address()
                      + " ("
                      + why
                      + "): the machine is off or has another address, or a firewall closes the port.",
                  "Run `sudo kemudi doctor` on the server. If it has moved, put its new address in "
                      + server.entry().file()
                      + "."));
    }
  }

  static Socket connect(String host, int port, Duration patience) throws IOException {
    Socket socket = new Socket(java.net.Proxy.NO_PROXY);
    try {
      socket.connect(
          new InetSocketAddress(InetAddress.getByName(host), port), (int) patience.toMillis());
      socket.setSoTimeout((int) patience.toMillis());
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  private static Optional<Finding> faultOn(Socket socket, Server server, Instant now) {
    try {
      List<X509Certificate> chain = shown(socket, server);
      return server.insecure() ? Optional.empty() : judge(chain, server, now);
    } catch (SocketTimeoutException _) {
      return Optional.of(
          server.fault(
              LoginCode.SERVER_SILENT,
              "A connection to "
                  + server.address()
                  + " opens, but TLS gets no answer: the server hangs, or large packets are lost on the way.",
              "Run `sudo kemudi doctor` on " + server.host() + "."));
    } catch (IOException | GeneralSecurityException e) {
      return Optional.of(stranger(server, "TLS fails: " + e.getMessage()));
    }
  }

  static Finding stranger(Server server, String evidence) {
    return server.fault(
        LoginCode.SERVER_NOT_KUBERNETES,
        "What answers at " + server.address() + " is not the Kubernetes API (" + evidence + ").",
        "Mend the address and port in "
            + server.entry().file()
            + ". The API's own port is "
            + Ports.API
            + ".");
  }

  private static List<X509Certificate> shown(Socket socket, Server server)
      throws IOException, GeneralSecurityException {
    SSLContext onlooker = SSLContext.getInstance("TLS");
    onlooker.init(new KeyManager[0], InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
    try (SSLSocket tls =
        (SSLSocket)
            onlooker.getSocketFactory().createSocket(socket, server.name(), server.port(), true)) {
      tls.startHandshake();
      return Stream.of(tls.getSession().getPeerCertificates())
          .map(X509Certificate.class::cast)
          .toList();
    }
  }

  private static Optional<Finding> judge(List<X509Certificate> chain, Server server, Instant now)
      throws GeneralSecurityException {
    X509Certificate leaf = chain.getFirst();
    if (!Pem.isSignedBy(
        chain, server.authorities().isEmpty() ? systemAuthorities() : server.authorities())) {
      return Optional.of(
          server.fault(
              LoginCode.SERVER_FOREIGN,
              "The certificate at %s is signed by %s, %s"
                  .formatted(
                      server.address(),
                      leaf.getIssuerX500Principal(),
                      server.authorities().isEmpty()
                          ? "and "
                              + server.entry()
                              + " has no certificate-authority to check it by."
                          : "not by the authority of "
                              + server.entry()
                              + ". The cluster was reset, or another one is at that address."),
              LoginCode.RENEW));
    }
    Instant start = leaf.getNotBefore().toInstant();
    Instant end = leaf.getNotAfter().toInstant();
    if (now.isBefore(start) || now.isAfter(end)) {
      return Optional.of(
          server.fault(
              LoginCode.SERVER_CERTIFICATE_DATES,
              "The server's certificate is good from %s to %s, and this machine's clock says %s."
                  .formatted(start, end, Times.seconds(now)),
              "Run `timedatectl set-ntp true` on whichever of the two machines has the wrong time."));
    }
    List<String> names = names(leaf);
    return names.stream().anyMatch(name -> covers(name, server.name()))
        ? Optional.empty()
        : Optional.of(
            server.fault(
                LoginCode.SERVER_NAME_UNCERTIFIED,
                "The server's certificate is for %s, not for %s. Call it by one of those, or on the server run the fix, which replaces any public address that it has."
                    .formatted(String.join(", ", names), server.name()),
                Shell.command(
                    List.of("kemudi", "config", "set", "public-address", server.name()))));
  }

  private static List<X509Certificate> systemAuthorities() throws GeneralSecurityException {
    TrustManagerFactory system =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    system.init((KeyStore) null);
    return List.of(((X509TrustManager) system.getTrustManagers()[0]).getAcceptedIssuers());
  }

  private static List<String> names(X509Certificate certificate) throws GeneralSecurityException {
    return Stream.ofNullable(certificate.getSubjectAlternativeNames())
        .flatMap(Collection::stream)
        .filter(
            name ->
                name.getFirst() instanceof Integer type && (type == DNS_NAME || type == IP_ADDRESS))
        .map(name -> String.valueOf(name.get(1)))
        .toList();
  }

  private static boolean covers(String certified, String host) {
    return certified.equalsIgnoreCase(host)
        || certified.equalsIgnoreCase(host.replaceFirst("^[^.]+", "*"));
  }
}
