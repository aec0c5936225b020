package kemudi.model.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Threads;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Identity;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Listens on one port and hands each request to a handler on a virtual thread of its own.
public final class HttpListener implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(HttpListener.class);

  /// Go clients put every watch on one connection.
  private static final int STREAMS_PER_CONNECTION = 1000;

  /// A watch ends by a reset of its stream, and a client that sends more than this many in half a
  /// minute loses its connection, with every other watch on it.
  private static final int MOST_RESETS = 10 * STREAMS_PER_CONNECTION;

  /// As upstream: the URL of an exec holds its whole command line.
  private static final int LONGEST_URL = 1 << 20;

  /// Answers one request. If it returns without a reply or throws, the client gets a 500, or a
  /// broken stream if the reply had begun.
  @FunctionalInterface
  public interface Handler {
    void handle(Exchange exchange) throws IOException, InterruptedException;
  }

  private final String name;
  private final HttpServerOptions options;
  private final HttpServer server;
  private final Handler handler;
  private final Threads threads;
  private final Connections connections;
  private Consumer<HttpConnection> greeter = _ -> {};
  private Predicate<Peer> welcome = _ -> true;

  /// Takes a name for messages, such as "the API", and options from [#plain] or [#secure].
  public HttpListener(String name, Vertx vertx, HttpServerOptions options, Handler handler) {
    this(name, vertx, options, handler, Connections.Limits.USUAL);
  }

  HttpListener(
      String name,
      Vertx vertx,
      HttpServerOptions options,
      Handler handler,
      Connections.Limits limits) {
    this.connections = new Connections(vertx, limits);
    this.name = name;
    this.options = options;
    this.server = vertx.createHttpServer(options);
    this.handler = handler;
    this.threads = new Threads(name);
  }

  /// HTTP/1.1 without TLS. Port 0 takes any free one.
  public static HttpServerOptions plain(IpAddress address, int port) {
    return new HttpServerOptions()
        .setHost(address.toString())
        .setPort(port)
        .setHttp2ClearTextEnabled(false)
        .setHandle100ContinueAutomatically(true)
        .setMaxInitialLineLength(LONGEST_URL)
        .setMaxHeaderSize(64 << 10)
        .setMaxChunkSize(64 << 10)
        .setPerFrameWebSocketCompressionSupported(false)
        .setPerMessageWebSocketCompressionSupported(false)
        .setTcpKeepAlive(true);
  }

  /// HTTP/1.1 and HTTP/2 over TLS. A client may show a certificate, which must then be from the
  /// identity's authority.
  public static HttpServerOptions secure(IpAddress address, int port, Identity identity) {
    return plain(address, port)
        .setSsl(true)
        .setUseAlpn(true)
        .setSslEngineOptions(Tls.engine())
        .setKeyCertOptions(Tls.keys(identity))
        .setTrustOptions(Tls.trust(identity.authority()))
        .setClientAuth(ClientAuth.REQUEST)
        .setHttp2RstFloodMaxRstFramePerWindow(MOST_RESETS)
        .setHttp2ConnectionWindowSize(4 << 20)
        .setInitialSettings(
            new Http2Settings()
                .setMaxConcurrentStreams(STREAMS_PER_CONNECTION)
                .setInitialWindowSize(256 << 10)
                .setMaxHeaderListSize(LONGEST_URL));
  }

  /// Before the start: runs an action for each new connection, on its event loop.
  public void onConnection(Consumer<HttpConnection> action) {
    greeter = action;
  }

  /// Before the start: hangs up, without a reply, on a peer that fails a test. The test runs on an
  /// event loop, for each connection and again for each request.
  public HttpListener onlyFor(Predicate<Peer> test) {
    welcome = test;
    return this;
  }

  /// Has a [#secure] listener show another certificate to new connections.
  public void show(Identity identity) {
    try {
      Futures.await(
          server.updateSSLOptions(
              options.getSslOptions().copy().setKeyCertOptions(Tls.keys(identity))),
          Duration.ofSeconds(30));
    } catch (IOException e) {
      throw new Problem(
          "cannot-listen",
          "Cannot change the certificate of " + name + ": " + e.getMessage(),
          "Run `kemudi stop` and `kemudi up`.",
          e);
    }
  }

  /// The port in use, once started.
  public int port() {
    return server.actualPort();
  }

  @Override
  public void start() {
    server
        .connectionHandler(
            connection -> {
              Handshake handshake = Handshake.of(connection);
              if (!welcome.test(handshake.peer())) {
                connection.close().onFailure(_ -> {});
              }
              greeter.accept(connection);
              connections.opened(connection, handshake);
            })
        .requestHandler(this::accept)
        .exceptionHandler(failure -> LOG.debug("a connection to {} failed", name, failure));
    try {
      Futures.await(server.listen(), Duration.ofSeconds(30));
    } catch (IOException e) {
      String what =
          "Cannot listen on "
              + options.getHost()
              + ":"
              + options.getPort()
              + " for "
              + name
              + ": "
              + e.getMessage();
      throw e instanceof BindException
          ? new Problem(
              "port-in-use", what, "Stop the program that `ss -ltnp` shows on that port.", e)
          : new Problem("cannot-listen", what, "Check the address and the certificate.", e);
    }
  }

  private void accept(HttpServerRequest request) {
    Handshake handshake = connections.handshake(request.connection());
    if (!welcome.test(handshake.peer())) {
      request.connection().shutdown(Duration.ZERO).onFailure(_ -> {});
      return;
    }
    Exchange exchange = new Exchange(request, handshake);
    connections.began(request.connection());
    threads.start(
        () -> {
          try {
            handler.handle(exchange);
            exchange.finish();
          } catch (IOException | InterruptedException | Stopped e) {
            // Not the path, which may hold a secret, as a build's webhook does.
            LOG.debug(
                "a {} of {} to {} was cut short",
                exchange.method(),
                request.remoteAddress(),
                name,
                e);
          } finally {
            exchange.release();
            connections.ended(request.connection(), exchange.status() == 101);
          }
        });
  }

  @Override
  public void close() {
    threads.close();
    Futures.awaitQuietly(server.close());
  }
}
