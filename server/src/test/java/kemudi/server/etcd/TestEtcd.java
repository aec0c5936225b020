package kemudi.server.etcd;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import kemudi.model.FreePorts;
import kemudi.model.host.Layout;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.server.context.EtcdConfig;
import kemudi.server.context.ServerConfig;

/// Settings for real members of etcd on loopback.
public final class TestEtcd {
  private TestEtcd() {}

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
        Optional.of(new EtcdConfig(name, FreePorts.next(), peerPort)));
  }
}
