package kemudi.server.aggregation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.http.Upgrades;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;

/// A server of the group `things.test` on loopback, which trusts only the front proxy's authority.
final class ExtensionServer implements AutoCloseable {
  final CertificateAuthority authority =
      CertificateAuthority.create("extension", Clock.systemUTC());
  final CountDownLatch watchEnded = new CountDownLatch(1);
  final HttpListener listener;

  ExtensionServer(Vertx vertx, String frontProxyAuthority) {
    Identity own = authority.server(Subject.of("things"), List.of("things.default.svc"));
    Identity identity = new Identity(own.certificate(), own.key(), frontProxyAuthority);
    listener =
        new HttpListener(
            "things", vertx, HttpListener.secure(IpAddress.LOOPBACK, 0, identity), this::answer);
    listener.start();
  }

  private void answer(Exchange exchange) throws IOException, InterruptedException {
    switch (exchange.path().replace("/apis/things.test/v1", "~")) {
      case "~" ->
          send(
              exchange,
              "{resources: [{name: things, kind: Thing, namespaced: true, verbs: [list]}, {name: things/log, kind: Log}]}");
      case "/openapi/v3" ->
          send(
              exchange, "{paths: {apis/things.test/v1: {serverRelativeURL: '/elsewhere?hash=1'}}}");
      case "/openapi/v3~" -> send(exchange, "{openapi: 3.0.0}");
      case "~/moved" -> exchange.addHeader("Location", "/version").send(302);
      case "~/watch/things" -> watch(exchange);
      case "~/things/a/console" -> echo(exchange);
      case "~/things/a/plain" -> exchange.send(204);
      default -> describe(exchange);
    }
  }

  private void watch(Exchange exchange) throws IOException, InterruptedException {
    exchange.onDisconnect(watchEnded::countDown);
    OutputStream out = exchange.stream(200, "application/json");
    out.write("first\n".getBytes(UTF_8));
    out.flush();
    watchEnded.await();
  }

  private static void echo(Exchange exchange) throws IOException {
    NetSocket socket =
        Upgrades.accept(
            exchange,
            MultiMap.caseInsensitiveMultiMap().add("Connection", "Upgrade").add("Upgrade", "echo"));
    var _ = socket.write(exchange.header("X-Remote-User") + ":");
    socket
        .handler(
            bytes -> {
              var _ = socket.end(bytes);
            })
        .resume();
  }

  private static void describe(Exchange exchange) throws IOException {
    JsonObject seen =
        JsonObject.of("request", exchange.method() + " " + exchange.raw().uri())
            .with("body", new String(exchange.body().readAllBytes(), UTF_8))
            .with(
                "proxy",
                exchange.clientCertificate().map(each -> Subject.of(each).user()).orElse(""));
    for (String name : exchange.raw().headers().names()) {
      seen = seen.with(name.toLowerCase(Locale.ROOT), String.join(",", exchange.headers(name)));
    }
    exchange.send(201, "application/json", JsonWriter.bytes(seen));
  }

  private static void send(Exchange exchange, String yaml) {
    exchange.send(200, "application/json", JsonWriter.bytes(YamlReader.readObject(yaml)));
  }

  @Override
  public void close() {
    listener.close();
  }
}
