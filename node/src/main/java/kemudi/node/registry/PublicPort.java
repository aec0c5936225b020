package kemudi.node.registry;

import io.vertx.core.Vertx;
import java.util.OptionalInt;
import java.util.function.Predicate;
import kemudi.model.http.HttpListener;
import kemudi.model.http.Peer;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.node.registry.api.OptionalTls;
import org.jspecify.annotations.Nullable;

/// The registry's listener on every address, which can be given up and taken again.
final class PublicPort implements AutoCloseable {
  private final Vertx vertx;
  private final IpAddress address;
  private final int port;
  private final Certificates certificates;
  private final HttpListener.Handler handler;
  private final Predicate<Peer> welcome;
  private @Nullable HttpListener listener;

  PublicPort(
      Vertx vertx,
      IpAddress address,
      int port,
      Certificates certificates,
      HttpListener.Handler handler,
      Predicate<Peer> welcome) {
    this.welcome = welcome;
    this.vertx = vertx;
    this.address = address;
    this.port = port;
    this.certificates = certificates;
    this.handler = handler;
  }

  /// Listens, unless it does already. Throws a [Problem] if the port is taken.
  synchronized void open() {
    if (listener != null) {
      return;
    }
    HttpListener fresh =
        new HttpListener("the registry", vertx, HttpListener.plain(address, port), handler)
            .onlyFor(welcome);
    fresh.onConnection(connection -> OptionalTls.offer(connection, certificates::forName));
    try {
      fresh.start();
    } catch (Problem e) {
      fresh.close();
      throw e;
    }
    listener = fresh;
  }

  synchronized OptionalInt port() {
    return listener == null ? OptionalInt.empty() : OptionalInt.of(listener.port());
  }

  @Override
  public synchronized void close() {
    if (listener != null) {
      listener.close();
      listener = null;
    }
  }
}
