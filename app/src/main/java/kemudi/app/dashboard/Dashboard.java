package kemudi.app.dashboard;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlWriter;
import kemudi.model.lifecycle.Problem;
import kemudi.node.registry.oci.RegistryError;
import kemudi.server.ControlPlane;
import kemudi.server.auth.Caller;
import kemudi.server.auth.User;
import kemudi.server.auth.session.SessionKey;
import kemudi.server.http.ApiHandler;
import kemudi.server.http.Replies;
import kemudi.server.http.Route;
import kemudi.server.http.Target;
import org.jspecify.annotations.Nullable;

/// Sorts the dashboard's requests: files, signing in, the API, images, and its own calls.
final class Dashboard {
  static final String CALLS = DashboardDoor.HOME + "-/";

  /// The Kubernetes API, as the session's user.
  static final String API = CALLS + "k8s";

  /// The registry's API, which decides by the same rules as on its own port.
  static final String DEPOT = CALLS + "depot";

  static final String AGENT = "kemudi-dashboard";

  private static final String PAGE_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  /// What a call returns is data, even if a browser is made to open it.
  private static final String DATA_POLICY = "default-src 'none'; frame-ancestors 'none'; sandbox";

  private final Assets assets = new Assets();
  private final ApiHandler api;
  private final Route depot;
  private final Gate gate;
  private final Calls calls;

  Dashboard(ControlPlane server, ApiHandler api, Route depot, Vertx vertx, InstantSource clock) {
    this.api = api;
    this.depot = depot;
    this.gate = new Gate(server.doors().newSessions(), server.audit());
    this.calls = new Calls(server, vertx, clock);
  }

  void answer(Exchange exchange) throws IOException, InterruptedException {
    String path = exchange.path();
    boolean isCall = path.startsWith(CALLS);
    exchange
        .addHeader("Content-Security-Policy", isCall ? DATA_POLICY : PAGE_POLICY)
        .addHeader("X-Content-Type-Options", "nosniff")
        .addHeader("Referrer-Policy", "same-origin")
        .addHeader("Cross-Origin-Opener-Policy", "same-origin")
        .addHeader("Cross-Origin-Resource-Policy", "same-origin");
    if (!isCall) {
      serveFile(exchange, path.substring(DashboardDoor.HOME.length()));
      return;
    }
    exchange.addHeader("Cache-Control", "no-store");
    if (path.startsWith(API + "/")) {
      exchange.dropFromPath(API);
      api.handle(exchange, this::callerOfApi);
    } else if (path.startsWith(DEPOT + "/v2/")
        && Set.of("GET", "DELETE").contains(exchange.method())) {
      exchange.dropFromPath(DEPOT);
      api.handleUnguarded(exchange, gate::authenticate, depot);
    } else if (path.equals(CALLS + "session") && exchange.method().equals("POST")) {
      api.handleUnguarded(
          exchange,
          _ -> Caller.ANONYMOUS,
          withStatus((_, _, _) -> send(exchange, gate.signIn(exchange))));
    } else {
      Visit visit = new Visit(exchange);
      api.handleUnguarded(
          exchange,
          _ -> visit.admit(),
          withStatus((_, target, user) -> visit.answer(target, user)));
    }
  }

  private void serveFile(Exchange exchange, String path) throws IOException {
    try {
      assets.serve(exchange, path);
    } catch (ApiException e) {
      Replies.json(exchange, e.code(), e.status().json());
    }
  }

  /// What a pod or node serves has no place in the dashboard's origin. Doctor's probes are ours.
  private Caller callerOfApi(Exchange exchange) {
    Caller caller = gate.authenticate(exchange);
    if (Target.of(exchange).call().filter(call -> call.subresource().equals("proxy")).isPresent()
        && !(exchange.method().equals("POST")
            && exchange.path().matches("/api/v1/nodes/[^/]+/proxy/probe"))) {
      throw ApiException.of(
          403, "Forbidden", "The dashboard does not proxy. Use `kubectl port-forward`.");
    }
    return caller;
  }

  /// One of the dashboard's own calls.
  private final class Visit {
    private final Exchange exchange;
    private @Nullable SessionKey key;

    Visit(Exchange exchange) {
      this.exchange = exchange;
    }

    Caller admit() {
      key = gate.take(exchange);
      return gate.sessions().holderOf(key);
    }

    boolean answer(Target target, User user) throws IOException {
      List<String> path = target.segments().subList(2, target.segments().size());
      SessionKey own = Objects.requireNonNull(key);
      switch (exchange.method() + " " + String.join("/", path)) {
        case "GET session" -> send(exchange, Gate.describe(user));
        case "DELETE session" -> {
          gate.signOut(exchange, own, user);
          send(exchange, JsonObject.EMPTY);
        }
        case "POST yaml" ->
            Replies.text(exchange, 200, YamlWriter.text(JsonReader.read(Bodies.bytes(exchange))));
        default -> send(exchange, calls.answer(exchange, path, own, user));
      }
      return true;
    }
  }

  /// The page reads every failure as a `Status`, also one of code that it shares with the commands.
  private static Route withStatus(Route route) {
    return (exchange, target, user) -> {
      try {
        return route.answer(exchange, target, user);
      } catch (Problem e) {
        throw e.getCause() instanceof ApiException refusal
            ? refusal
            : ApiException.badRequest(e.getMessage());
      } catch (MalformedException | RegistryError | IllegalArgumentException e) {
        throw ApiException.badRequest(String.valueOf(e.getMessage()));
      }
    };
  }

  private static boolean send(Exchange exchange, Json answer) {
    Replies.json(exchange, 200, answer);
    return true;
  }
}
