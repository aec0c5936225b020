package kemudi.app.machine;

import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// What is remembered of a machine from one start to the next.
///
/// @param layout with the data folder that was chosen
/// @param nodeIp empty to find the address anew at each start
/// @param publicAddress the name or address at which people reach it from outside
public record Machine(
    Role role,
    String name,
    Layout layout,
    ClusterNetwork network,
    Optional<IpAddress> nodeIp,
    Optional<String> publicAddress,
    NodeChoices node) {
  /// Where other machines reach this one now.
  public IpAddress address() {
    return nodeIp.or(HostNetwork::mainAddress).orElse(IpAddress.LOOPBACK);
  }

  /// The host to put in a URL for people.
  public String publicHost() {
    return publicAddress.orElseGet(() -> address().toString());
  }
}
