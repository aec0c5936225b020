package kemudi.server.streams;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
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
  private @Nullable Clients clients;

  Dialer(Vertx vertx, Supplier<HttpClientOptions> options) {
    this.vertx = vertx;
    this.options = options;
  }

  HttpCaller http() {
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

  private synchronized Clients clients() {
    if (clients == null) {
      HttpClientOptions http = options.get().setTcpKeepAlive(true);
      NetClientOptions raw =
          new NetClientOptions(http)
              .setUseAlpn(false) // HTTP/2 has no upgrades
              .setHostnameVerificationAlgorithm(http.isVerifyHost() ? "HTTPS" : "");
      clients = new Clients(new HttpCaller(vertx, http), vertx.createNetClient(raw));
    }
    return clients;
  }

  @Override
  public synchronized void close() {
    if (clients != null) {
      clients.http().close();
      Futures.awaitQuietly(clients.sockets().close());
    }
  }
}
