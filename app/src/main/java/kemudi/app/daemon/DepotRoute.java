package kemudi.app.daemon;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.client.Client;
import kemudi.model.host.Layout;
import kemudi.model.http.Exchange;
import kemudi.model.lifecycle.Timers;
import kemudi.model.pki.Subject;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.node.registry.replicas.Peers;
import kemudi.node.registry.streams.StreamRepositories;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.http.Route;
import kemudi.server.http.Target;
import kemudi.server.traffic.AuditLog;

/// Serves a server's images under `/v2` of the API's port, for workers and for `kemudi image`.
record DepotRoute(LocalDepot depot) implements Route {
  /// Makes the depot, which is to be started after the server.
  static LocalDepot mount(ControlPlane server, Layout layout, Timers timers, Vertx vertx) {
    Client client = server.client(User.API_SERVER, "registry");
    Optional<Peers> peers =
        server
            .fellowship()
            .map(
                servers ->
                    new Peers(
                        vertx,
                        () ->
                            servers.others().stream()
                                .map(other -> URI.create("https://" + other + ":" + server.port()))
                                .toList(),
                        () ->
                            server.authority().client(Subject.of("kemudi-registry", User.MASTERS)),
                        timers));
    LocalDepot depot = new LocalDepot(layout, client, timers, peers);
    depot.onDeed((exchange, caller) -> server.audit().atDoor(exchange, userOf(caller)));
    server.useRepositories(new StreamRepositories(depot, client, vertx));
    server.addRoute(new DepotRoute(depot));
    return depot;
  }

  private static User userOf(Caller caller) {
    return switch (caller) {
      case Caller.User(UserInfo user) ->
          new User(user.username(), user.uid(), user.groups(), user.extra());
      case Caller.ContainerRuntime _ -> User.of("kemudi:container-runtime");
      case Caller.Anonymous _ -> User.ANONYMOUS;
    };
  }

  @Override
  public boolean answer(Exchange exchange, Target target, User user) throws IOException {
    if (target.segments().isEmpty() || !target.segments().getFirst().equals("v2")) {
      return false;
    }
    AuditLog.leaveToDoor(exchange);
    depot.serveAtApi(exchange, user.info());
    return true;
  }
}
