package kemudi.server.streams;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import kemudi.model.http.Futures;
import kemudi.model.http.HttpCaller;
import org.jspecify.annotations.Nullable;

/// Makes calls, and connections to upgrade, under one set of TLS options. Nothing is set up before
/// its first use, so that a start does not wait for a key.
final class Dialer implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private record Clients(HttpCaller http, NetClient sockets) {}

  private final Vertx vertx;
  private final Supplier<HttpClientOptions> options;
  private final BooleanSupplier isStale;
  private @Nullable Clients clients;

  Dialer(Vertx vertx, Supplier<HttpClientOptions> options) {
    this(vertx, options, () -> false);
  }

  /// Asks for new options whenever the last are stale, and leaves open connections alone.
  Dialer(Vertx vertx, Supplier<HttpClientOptions> options, BooleanSupplier isStale) {
    this.isStale = isStale;
    this.vertx = vertx;
    this.options = options;
  }

  HttpCaller http() throws IOException {
    return clients().http();
  }

  /// A connection of its own to a server such as `https://10.0.0.1:10250`. The caller closes it.
  NetSocket connect(URI server) throws IOException {
    ConnectOptions to =
        new ConnectOptions()
            .setHost(server.getHost())
            .setPort(server.getPort())
            .setSsl(server.getScheme().equals("https"));
    return Futures.await(clients().sockets().connect(to), PATIENCE);
  }

  private synchronized Clients clients() throws IOException {
    if (clients == null) {
      HttpClientOptions http = options.get().setTcpKeepAlive(true);
      clients = new Clients(new HttpCaller(vertx, http), vertx.createNetClient(forUpgrades(http)));
    } else if (isStale.getAsBoolean()) {
      HttpClientOptions http = options.get();
      ClientSSLOptions raw = forUpgrades(http).getSslOptions();
      clients.http().use(raw.copy().setUseAlpn(http.isUseAlpn()));
      Futures.await(clients.sockets().updateSSLOptions(raw), PATIENCE);
    }
    return clients;
  }

  private static NetClientOptions forUpgrades(HttpClientOptions http) {
    return new NetClientOptions(http)
        .setUseAlpn(false) // HTTP/2 has no upgrades
        .setHostnameVerificationAlgorithm(http.isVerifyHost() ? "HTTPS" : "");
  }

  @Override
  public synchronized void close() {
    if (clients != null) {
      clients.http().close();
      Futures.awaitQuietly(clients.sockets().close());
    }
  }
}
