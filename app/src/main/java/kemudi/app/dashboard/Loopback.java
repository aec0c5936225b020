package kemudi.app.dashboard;

import io.vertx.core.Vertx;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.HttpCaller;
import kemudi.model.net.IpAddress;
import kemudi.node.registry.client.RegistryClient;
import kemudi.server.auth.session.SessionKey;

/// Calls the API's port as a browser with a session would. That gives doctor its logs and probes,
/// and puts each change through the throttle and into the audit log.
final class Loopback {
  private final HttpCaller http;
  private final URI origin;

  Loopback(Vertx vertx, int port, String authority) {
    this.http = new HttpCaller(vertx, HttpCaller.trusting(authority));
    this.origin = URI.create("https://" + IpAddress.LOOPBACK + ":" + port);
  }

  /// Not to be closed: all sessions share the connection, which ends by itself when it is idle.
  RemoteClient api(SessionKey key) {
    return new RemoteClient(
        origin, http, Dashboard.AGENT, request -> signed(request, Dashboard.API, key));
  }

  /// Nor is this.
  RegistryClient registry(SessionKey key) {
    return new RegistryClient(http, origin, request -> signed(request, Dashboard.DEPOT, key));
  }

  private RequestOptions signed(RequestOptions request, String prefix, SessionKey key) {
    return request
        .setURI(prefix + request.getURI())
        .putHeader("Origin", origin.toString())
        .putHeader("Cookie", Gate.COOKIE + origin.getPort() + "=" + key.cookie())
        .putHeader(Gate.SECRET, key.secret());
  }
}
