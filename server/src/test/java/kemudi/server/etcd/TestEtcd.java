package kemudi.server.etcd;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import kemudi.model.host.Layout;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.server.context.EtcdConfig;
import kemudi.server.context.ServerConfig;

/// Settings for real members of etcd on loopback.
public final class TestEtcd {
  private TestEtcd() {}

  /// Below the ports that the kernel hands out, so that no connection takes it before etcd does.
  public static int freePort() {
    while (true) {
      try (ServerSocket socket =
          new ServerSocket(ThreadLocalRandom.current().nextInt(20_000, 30_000))) {
        return socket.getLocalPort();
      } catch (IOException _) {
        // It is taken.
      }
    }
  }

  /// A server at an address such as 127.0.0.2, with its files under a folder.
  public static ServerConfig config(
      Path folder, String name, String address, int apiPort, int peerPort) {
    IpAddress at = IpAddress.parse(address);
    return new ServerConfig(
        Layout.under(folder.resolve(name)),
        at,
        at,
        apiPort,
        List.of(),
        ClusterNetwork.DEFAULT,
        Optional.of(new EtcdConfig(name, freePort(), peerPort)));
  }
}
