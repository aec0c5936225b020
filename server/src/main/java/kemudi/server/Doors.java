package kemudi.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.pki.Identity;
import kemudi.server.auth.session.Sessions;
import kemudi.server.context.ServerContext;
import kemudi.server.http.ApiHandler;
import kemudi.server.http.Route;
import kemudi.server.relay.Relay;
import org.jspecify.annotations.Nullable;

/// Who answers on the API's port besides the API's own routes.
public final class Doors {
  /// Answers URLs whose callers prove who they are in a way of its own.
  @FunctionalInterface
  public interface Front {
    /// Answers and returns true, or returns false if the request is not for it. Nobody has been
    /// authenticated yet.
    boolean answer(Exchange exchange, ApiHandler api) throws IOException, InterruptedException;
  }

  private final ServerContext context;
  private final AccessControl access;
  private final List<Route> routes = new CopyOnWriteArrayList<>();
  private final List<Front> fronts = new CopyOnWriteArrayList<>();
  private volatile @Nullable ApiPort port;

  Doors(ServerContext context, AccessControl access) {
    this.context = context;
    this.access = access;
  }

  public void add(Front front) {
    fronts.add(front);
  }

  /// For a front that signs browsers in. It starts nothing.
  public Sessions newSessions() {
    return access.sessions();
  }

  /// Once started: what the port shows to a new connection, with its authority.
  public Identity identity() {
    return port().identity();
  }

  void addRoute(Route route) {
    routes.add(route);
  }

  List<Route> after(List<Route> own) {
    return Stream.concat(own.stream(), routes.stream()).toList();
  }

  /// Makes the port. `outermost` takes the certificate's names and the handler of all the rest.
  ApiPort newPort(
      ApiHandler api,
      BiFunction<Supplier<List<String>>, HttpListener.Handler, HttpListener.Handler> outermost) {
    ApiPort made =
        new ApiPort(context, names -> outermost.apply(names, exchange -> handle(exchange, api)));
    port = made;
    return made;
  }

  ApiPort port() {
    return requireNonNull(port);
  }

  private void handle(Exchange exchange, ApiHandler api) throws IOException, InterruptedException {
    for (Front front : fronts) {
      if (front.answer(exchange, api)) {
        return;
      }
    }
    if (exchange
        .header("Accept")
        .contains("text/html")) { // a browser, which might render a log or an image's layer
      Relay.sandbox(exchange);
    }
    api.handle(exchange);
  }
}
