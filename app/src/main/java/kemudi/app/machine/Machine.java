package kemudi.app.machine;

import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// What is remembered of a machine from one start to the next.
///
/// @param layout with the data folder that was chosen
/// @param nodeIp empty to find the address anew at each start
public record Machine(
    Role role,
    String name,
    Layout layout,
    ClusterNetwork network,
    Optional<IpAddress> nodeIp,
    NodeChoices node,
    StoreKind store) {
  /// A worker, or a server on SQLite.
  public Machine(
      Role role,
      String name,
      Layout layout,
      ClusterNetwork network,
      Optional<IpAddress> nodeIp,
      NodeChoices node) {
    this(role, name, layout, network, nodeIp, node, StoreKind.SQLITE);
  }

  public Machine withStore(StoreKind other) {
    return new Machine(role, name, layout, network, nodeIp, node, other);
  }

  /// The same machine as one of several servers, which stays at its address.
  public Machine asServerAt(IpAddress address) {
    return new Machine(
        Role.SERVER, name, layout, network, Optional.of(address), node, StoreKind.ETCD);
  }

  /// The chosen address, else that of the default route. A daemon knows better once it has peers.
  public IpAddress address() {
    return nodeIp.or(HostNetwork::mainAddress).orElse(IpAddress.LOOPBACK);
  }
}
