package kemudi.node.streams;

import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import kemudi.model.client.ApiException;
import kemudi.model.http.Duplex;
import kemudi.model.http.Exchange;
import kemudi.model.http.Futures;
import kemudi.model.http.Upgrades;
import kemudi.model.http.WebSocket;

/// Opens the streams that a runtime has prepared.
final class StreamingServer implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final String SPDY_PROTOCOL = "X-Stream-Protocol-Version";

  private final NetClient sockets;

  StreamingServer(Vertx vertx) {
    this.sockets = vertx.createNetClient();
  }

  /// Opens a stream in SPDY, with one of Kubernetes' protocols on top.
  Duplex openSpdy(URI url, String protocol) {
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap()
            .add("Connection", "Upgrade")
            .add("Upgrade", "SPDY/3.1")
            .add(SPDY_PROTOCOL, protocol);
    return open(url, "POST", headers).wire();
  }

  /// Lets a caller speak to the runtime in whichever protocol the two agree on.
  void join(URI url, Exchange exchange) throws IOException {
    Upgrades.Upgraded runtime = open(url, exchange.method(), Upgrades.handshakeOf(exchange));
    Upgrades.join(
        exchange, runtime, WebSocket.isAskedFor(exchange) ? Duplex.Carrier.PLAIN : new SpdyRelay());
  }

  private Upgrades.Upgraded open(URI url, String method, MultiMap headers) {
    if (!"http".equals(url.getScheme())) {
      throw ApiException.internal(
          "the container runtime streams over %s; turn off TLS for its streaming server and keep that on loopback"
              .formatted(url.getScheme()));
    }
    try {
      NetSocket socket = Futures.await(sockets.connect(url.getPort(), url.getHost()), PATIENCE);
      return Upgrades.demand(
          socket, method, url.getRawPath(), headers.add("Host", url.getRawAuthority()));
    } catch (Upgrades.Refused e) {
      throw ApiException.of(
          e.status(), "", "the container runtime refused the stream: " + e.getMessage());
    } catch (IOException e) {
      throw ApiException.unavailable(
          "the container runtime does not answer at %s: %s"
              .formatted(url.getRawAuthority(), e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    Futures.awaitQuietly(sockets.close());
  }
}
