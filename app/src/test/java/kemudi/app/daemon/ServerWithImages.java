package kemudi.app.daemon;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import kemudi.app.dashboard.DashboardDoor;
import kemudi.model.api.core.Namespace;
import kemudi.model.client.Client;
import kemudi.model.host.Layout;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.pki.Subject;
import kemudi.node.registry.client.RegistryClient;
import kemudi.node.registry.client.SmallImage;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;

/// A whole server joined to its registry and dashboard as the daemon joins them, on loopback.
public final class ServerWithImages implements AutoCloseable {
  private final Lifecycle parts = new Lifecycle();
  public final Vertx vertx = parts.own(new EventLoops()).vertx();
  public final ManualTimers timers = new ManualTimers();
  public final ControlPlane plane;
  public final Client client;
  final RegistryClient registry;

  public ServerWithImages(Path folder) {
    Layout layout = Layout.under(folder);
    plane =
        new ControlPlane(
            new ServerConfig(
                layout,
                IpAddress.parse("192.0.2.1"),
                IpAddress.LOOPBACK,
                0,
                List.of(),
                ClusterNetwork.DEFAULT),
            timers,
            vertx);
    LocalDepot depot = DepotRoute.mount(plane, layout, timers, vertx);
    plane.doors().add(new DashboardDoor(plane, new DepotRoute(depot), vertx, timers));
    parts.start(plane);
    parts.start(depot);
    client = plane.client(User.of("admin", User.MASTERS), "test");
    registry =
        parts.own(
            new RegistryClient(
                HttpCaller.secure(
                    vertx, plane.authority().client(Subject.of("admin", User.MASTERS))),
                URI.create("https://127.0.0.1:" + plane.port()),
                ""));
  }

  /// Pushes an image that differs from any other, and returns its digest.
  public String push(String repository, String tag) throws IOException {
    return new SmallImage()
        .file("id", UUID.randomUUID().toString())
        .command("/run")
        .push(registry, repository, tag)
        .toString();
  }

  public String newNamespace() {
    return client
        .create(Namespace.TYPE.empty().editMetadata(metadata -> metadata.withGenerateName("team-")))
        .name();
  }

  public static <T extends Resource<T>> T object(
      ResourceType<T> type, String namespace, String yaml) {
    return type.view(YamlReader.readObject(yaml))
        .editMetadata(metadata -> metadata.withNamespace(namespace));
  }

  @Override
  public void close() {
    parts.close();
  }
}
