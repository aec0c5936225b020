package kemudi.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.model.client.Client;
import kemudi.model.client.RemoteClient;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Subject;
import kemudi.node.simulated.SimulatedNodes;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;

/// A server on SQLite and its simulated nodes, in this process, with its port on loopback.
final class Simulation implements AutoCloseable {
  /// With room for 4,096 nodes.
  private static final ClusterNetwork NETWORK =
      new ClusterNetwork(
          Cidr.parse("10.128.0.0/12"), ClusterNetwork.DEFAULT.services(), "cluster.local");

  final HeldTimers timers;
  final SimulatedNodes nodes;
  private final Lifecycle parts = new Lifecycle();
  private final EventLoops loops;
  private final ControlPlane plane;

  Simulation() throws IOException {
    Path folder = Files.createTempDirectory("kemudi-bench");
    parts.own(() -> SafeFiles.deleteTree(folder));
    timers = parts.own(new HeldTimers());
    loops = parts.own(new EventLoops());
    ServerConfig config =
        new ServerConfig(
            Layout.under(folder),
            IpAddress.parse("192.0.2.1"),
            IpAddress.LOOPBACK,
            0,
            List.of(),
            NETWORK);
    plane = parts.start(new ControlPlane(config, timers, loops.vertx()));
    nodes =
        parts.own(
            new SimulatedNodes(
                name -> plane.client(User.of("system:node:" + name, "system:nodes"), "kubelet"),
                NETWORK,
                timers,
                loops.vertx(),
                folder));
  }

  /// An administrator in this process.
  Client client() {
    return plane.client(User.of("admin", User.MASTERS), "bench");
  }

  /// An administrator on a TLS connection of its own.
  RemoteClient connect() {
    return new RemoteClient(
        loops.vertx(),
        URI.create("https://127.0.0.1:" + plane.port()),
        plane.authority().client(Subject.of("admin", User.MASTERS)),
        "bench");
  }

  @Override
  public void close() {
    parts.close();
  }
}
