package kemudi.server.context;

import java.util.List;
import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// What a server must know before it starts.
///
/// @param address where other machines reach it
/// @param bindAddress where it listens: [IpAddress#ANY], or loopback in a test
/// @param port 0 for any free one
/// @param otherNames further names and addresses for its certificate
/// @param etcd empty for a server that keeps its objects in SQLite
public record ServerConfig(
    Layout layout,
    IpAddress address,
    IpAddress bindAddress,
    int port,
    List<String> otherNames,
    ClusterNetwork network,
    Optional<EtcdConfig> etcd) {
  /// That of a server on SQLite.
  public ServerConfig(
      Layout layout,
      IpAddress address,
      IpAddress bindAddress,
      int port,
      List<String> otherNames,
      ClusterNetwork network) {
    this(layout, address, bindAddress, port, otherNames, network, Optional.empty());
  }
}
