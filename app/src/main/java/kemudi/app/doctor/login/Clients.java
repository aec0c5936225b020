package kemudi.app.doctor.login;

import static java.util.stream.Collectors.joining;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.SocketAddress;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;

/// Makes the client that a kubeconfig describes.
final class Clients {
  private Clients() {}

  static RemoteClient of(
      Vertx vertx, Server server, Credentials credentials, Optional<Proxy> proxy) {
    HttpClientOptions options = HttpCaller.trusting(text(server.authorities()));
    if (server.authorities().isEmpty()) {
      options
          .setTrustOptions(null)
          .setTrustAll(server.insecure())
          .setVerifyHost(!server.insecure());
    }
    if (!credentials.chain().isEmpty()) {
      options.setKeyCertOptions(
          Tls.keys(
              new Identity(
                  text(credentials.chain()), Pem.of(credentials.key().orElseThrow()), "")));
    }
    proxy.map(Proxy::options).ifPresent(options::setProxyOptions);
    List<Map.Entry<String, String>> headers = headers(credentials);
    return new RemoteClient(
        URI.create("https://" + server.address()),
        new HttpCaller(vertx, options),
        "kemudi-doctor",
        request -> {
          headers.forEach(header -> request.addHeader(header.getKey(), header.getValue()));
          return server.name().equals(server.host())
              ? request
              : request
                  .setServer(SocketAddress.inetSocketAddress(server.port(), server.host()))
                  .setHost(server.name());
        });
  }

  private static List<Map.Entry<String, String>> headers(Credentials credentials) {
    Entry user = credentials.entry();
    return Stream.concat(
            Stream.of(
                Map.entry(
                    "Authorization",
                    credentials.token().isEmpty() ? "" : "Bearer " + credentials.token()),
                Map.entry("Impersonate-User", user.text("as")),
                Map.entry("Impersonate-Uid", user.text("as-uid"))),
            user.fields().array("as-groups").strings().stream()
                .map(group -> Map.entry("Impersonate-Group", group)))
        .filter(header -> !header.getValue().isEmpty())
        .toList();
  }

  private static String text(List<X509Certificate> certificates) {
    return certificates.stream().map(Pem::of).collect(joining());
  }
}
