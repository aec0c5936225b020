package kemudi.model.net;

import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;

/// Reads `status.addresses` of a Node.
public final class NodeAddresses {
  private NodeAddresses() {}

  /// Where other machines of the cluster reach it, as it wrote them and in its order.
  public static Stream<String> internal(Node node) {
    return ofType(node, "InternalIP");
  }

  /// Where it says that callers from outside reach it.
  public static Stream<String> external(Node node) {
    return ofType(node, "ExternalIP");
  }

  /// The first internal one, for people to read, or "".
  public static String shown(Node node) {
    return internal(node).findFirst().orElse("");
  }

  private static Stream<String> ofType(Node node, String type) {
    return node.status().addresses().stream()
        .filter(address -> address.type().equals(type))
        .map(NodeAddress::address);
  }
}
