package kemudi.server.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// Decides what a worker's serving certificate may be good for: nothing by which clients know the
/// API or another node.
///
/// @param server every name and address in the API's certificate, and the addresses of the other
///   servers
record ServingNames(List<String> server, List<Node> nodes, ClusterNetwork network) {
  private static final String REGISTRY = "docker-registry.default.svc";

  /// Throws a [Problem] if the address cannot be this node's. `source` is where the request came
  /// from.
  List<String> of(String name, IpAddress address, IpAddress source) {
    objection(name, address, source)
        .ifPresent(
            why -> {
              throw new Problem(
                  "address-taken",
                  "Node " + name + " cannot have the address " + address + ", which " + why,
                  "Give this machine an address of its own, or name another with --node-ip.");
            });
    List<String> names =
        new ArrayList<>(List.of(address.toString(), REGISTRY, REGISTRY + "." + network.domain()));
    boolean meansAnother =
        server.contains(name)
            || IpAddress.tryParse(name).isPresent()
            || name.endsWith(".svc")
            || name.endsWith("." + network.domain());
    if (!meansAnother) {
      names.add(name);
    }
    return names;
  }

  private Optional<String> objection(String name, IpAddress address, IpAddress source) {
    if (address.isV6() || address.isLoopback() || address.equals(IpAddress.ANY)) {
      return Optional.of("is no IPv4 address that another machine can reach");
    } else if (server.contains(address.toString())) {
      return Optional.of("is the server's");
    } else if (network.pods().contains(address) || network.services().contains(address)) {
      return Optional.of("is in the cluster's range for pods or Services");
    } else if (address.equals(source)) {
      return Optional.empty(); // it has the address now, whichever Node had it before DHCP moved it
    }
    return nodes.stream()
        .filter(node -> !node.name().equals(name))
        .filter(
            node ->
                node.status().addresses().stream()
                    .anyMatch(each -> each.address().equals(address.toString())))
        .findFirst()
        .map(node -> "is that of node " + node.name());
  }
}
