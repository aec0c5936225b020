package kemudi.server.http;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import kemudi.model.client.ApiException;
import kemudi.model.control.OpenCalls;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Stopped;
import kemudi.server.api.Api;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authenticator;
import kemudi.server.auth.Caller;
import kemudi.server.auth.User;
import kemudi.server.traffic.Lane;
import kemudi.server.traffic.RequestCounts;
import kemudi.server.traffic.Traffic;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Authenticates and authorizes every request on the API's port, before its body is read, and then
/// offers it to each route in turn.
public final class ApiHandler implements HttpListener.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(ApiHandler.class);

  private final Api api;
  private final Authenticator authenticator;
  private final OpenCalls openCalls;
  private final Traffic traffic;
  private final List<Route> routes;

  public ApiHandler(
      Api api,
      Authenticator authenticator,
      OpenCalls openCalls,
      Traffic traffic,
      List<Route> routes) {
    this.api = api;
    this.authenticator = authenticator;
    this.openCalls = openCalls;
    this.traffic = traffic;
    this.routes = routes;
  }

  @Override
  public void handle(Exchange exchange) throws IOException, InterruptedException {
    handle(exchange, authenticator);
  }

  /// The same, for a caller who is known by something else than a certificate or a token.
  public void handle(Exchange exchange, Authenticator callers)
      throws IOException, InterruptedException {
    serve(exchange, callers, api::authorize, routes);
  }

  /// Authenticates, throttles and counts a request for a route that needs no right, because it
  /// shows and changes nothing but by further requests of the same caller.
  public void handleUnguarded(Exchange exchange, Authenticator callers, Route route)
      throws IOException, InterruptedException {
    serve(exchange, callers, (_, _) -> {}, List.of(route));
  }

  private void serve(
      Exchange exchange, Authenticator callers, BiConsumer<User, Access> guard, List<Route> offered)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    User user = User.ANONYMOUS;
    Access access = new Access.ToPath("", "");
    try {
      Target target = Target.of(exchange);
      access = target.access(exchange);
      if (!HealthRoute.isPage(target)) {
        api.catchUp(); // so that a right taken away on another server is gone here too
      }
      Caller caller = callers.authenticate(exchange);
      user = caller.user();
      guard.accept(user, access);
      Optional<Access> session = target.sessionAccess(exchange);
      if (session.isPresent()) {
        guard.accept(user, session.get());
      }
      Lane lane = Lane.of(user, access);
      try (var _ = traffic.throttle().enter(lane, user, exchange.remoteAddress())) {
        traffic.audit().begun(exchange, user, access);
        if (lane == Lane.STREAMS) {
          routeWhileGood(offered, exchange, target, caller);
        } else {
          route(offered, exchange, target, user);
        }
      }
    } catch (ApiException e) {
      refuse(exchange, e);
    } catch (Stopped e) {
      throw e;
    } catch (RuntimeException e) {
      LOG.error("{} failed", access, e); // not the path, which for a build's webhook holds a secret
      refuse(exchange, ApiException.internal(e + "; the server's log has more"));
    } finally {
      traffic.audit().ended(exchange, user, access);
      traffic
          .counts()
          .add(
              sort(access, exchange.status()),
              exchange.status(),
              Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private void routeWhileGood(List<Route> offered, Exchange exchange, Target target, Caller caller)
      throws IOException, InterruptedException {
    try (var _ = openCalls.follow(caller.expiry(), caller.ties(), caller.recheck())) {
      caller.recheck().run(); // it may have ended just before it was followed
      route(offered, exchange, target, caller.user());
    }
  }

  private static void route(List<Route> offered, Exchange exchange, Target target, User user)
      throws IOException, InterruptedException {
    for (Route route : offered) {
      if (route.answer(exchange, target, user)) {
        return;
      }
    }
    throw ApiException.noSuchPath();
  }

  private RequestCounts.Sort sort(Access access, int status) {
    if (!(access instanceof Access.ToResource to)) {
      return new RequestCounts.Sort("", "", "", "");
    }
    String apiVersion = to.group().isEmpty() ? to.version() : to.group() + "/" + to.version();
    return api.kinds().find(apiVersion, to.resource()).isEmpty()
        ? new RequestCounts.Sort(to.verb(), "", "", "")
        // Only a subresource that exists gives a success.
        : new RequestCounts.Sort(
            to.verb(), to.group(), to.resource(), status < 300 ? to.subresource() : "");
  }

  private static void refuse(Exchange exchange, ApiException refusal) throws IOException {
    if (exchange.hasReplied()) {
      throw new IOException("the reply had begun", refusal);
    }
    int retryAfter = refusal.status().detailsOrEmpty().retryAfterSeconds();
    if (retryAfter > 0) {
      exchange.addHeader("Retry-After", Integer.toString(retryAfter));
    }
    Replies.json(exchange, refusal.code(), refusal.status().json());
  }
}
