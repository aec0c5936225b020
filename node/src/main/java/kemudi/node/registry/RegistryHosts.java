package kemudi.node.registry;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.core.Node;
import kemudi.model.net.Ports;
import kemudi.node.context.NodeContext;

/// The names by which an image can mean this cluster's registry.
public final class RegistryHosts {
  private static final String SERVICE = "docker-registry.default";

  /// Those that go to a pod instead, if one takes the registry's port on this node.
  static final Set<String> LOOPBACK = Set.of(withPort("localhost"), withPort("127.0.0.1"));

  private RegistryHosts() {}

  /// The names and addresses that every node's certificate needs, besides the node's own.
  public static List<String> commonNames() {
    return List.of(
        "localhost", "127.0.0.1", SERVICE, SERVICE + ".svc", SERVICE + ".svc.cluster.local");
  }

  /// Whether a host means the registry in every cluster.
  public static boolean isCommon(String host) {
    return commonNames().stream().map(RegistryHosts::withPort).anyMatch(host::equals);
  }

  /// Every `HOST:5000`, given this node and all that the cluster has.
  static Set<String> of(NodeContext self, List<Node> nodes) {
    return of(
        List.of(
            SERVICE + ".svc." + self.network().domain(), self.name(), self.address().toString()),
        nodes);
  }

  /// Every `HOST:5000` of these nodes and further names.
  public static Set<String> of(List<String> further, List<Node> nodes) {
    List<String> names = new ArrayList<>(commonNames());
    names.addAll(further);
    for (Node node : nodes) {
      names.add(node.name());
      node.status().addresses().forEach(address -> names.add(address.address()));
    }
    return names.stream().map(RegistryHosts::withPort).collect(Collectors.toUnmodifiableSet());
  }

  private static String withPort(String name) {
    return (name.contains(":") ? "[" + name + "]" : name) + ":" + Ports.REGISTRY;
  }
}
