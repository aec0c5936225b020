package kemudi.node.network.services;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import kemudi.model.host.Listeners;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import kemudi.node.network.nat.Frontend;
import kemudi.node.network.nat.Protocol;

/// Answers on a Service's `healthCheckNodePort`, which is how an outside load balancer learns which
/// nodes have an endpoint under the Local policy. Used by the rule loop alone.
final class HealthChecks implements AutoCloseable {
  private record Check(int port, AtomicInteger endpoints, HttpListener listener) {}

  private final NodeContext context;
  private final Map<ObjectKey, Check> checks = new HashMap<>();

  HealthChecks(NodeContext context) {
    this.context = context;
  }

  /// Answers for a Service on a port, or on none for 0. Returns the holder if the port is taken.
  Map<Frontend, String> keep(ObjectKey service, int port, int readyHere) {
    Check check = checks.get(service);
    if (check != null && check.port() == port) {
      check.endpoints().set(readyHere);
      return Map.of();
    }
    if (check != null) {
      checks.remove(service);
      check.listener().close();
    }
    if (port == 0) {
      return Map.of();
    }
    AtomicInteger endpoints = new AtomicInteger(readyHere);
    HttpListener listener =
        new HttpListener(
            "the health check of " + service,
            context.vertx(),
            HttpListener.plain(IpAddress.ANY, port),
            exchange -> answer(exchange, service, endpoints.get()));
    // Asked first, because Vert.x would let two of the daemon's own listeners share a port.
    Optional<String> holder = Listeners.holder(port);
    if (holder.isEmpty()) {
      try {
        listener.start();
        checks.put(service, new Check(port, endpoints, listener));
        return Map.of();
      } catch (Problem _) {
        listener.close();
      }
    }
    return Map.of(Frontend.everywhere(Protocol.TCP, port), holder.orElse("another program"));
  }

  private static void answer(Exchange exchange, ObjectKey service, int endpoints) {
    JsonObject body =
        JsonObject.of(
                "service",
                JsonObject.of("namespace", service.namespace()).with("name", service.name()))
            .with("localEndpoints", endpoints)
            .with("serviceProxyHealthy", true);
    exchange
        .addHeader("X-Load-Balancing-Endpoint-Weight", Integer.toString(endpoints))
        .send(endpoints > 0 ? 200 : 503, "application/json", JsonWriter.bytes(body));
  }

  @Override
  public void close() {
    checks.values().forEach(check -> check.listener().close());
    checks.clear();
  }
}
