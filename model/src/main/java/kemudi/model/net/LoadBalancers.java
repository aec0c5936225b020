package kemudi.model.net;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;

/// What nodes and servers agree on about the built-in LoadBalancer. A node that has bound all of a
/// Service's ports says so on its Node, and a server gives the Service that node's address.
public final class LoadBalancers {
  private static final String ANNOTATION = "kemudi/load-balancers";

  private LoadBalancers() {}

  /// Whether a Service is one for the built-in LoadBalancer, if that is switched on.
  public static boolean isBuiltIn(Service service) {
    return service.spec().type().equals("LoadBalancer")
        && service.spec().loadBalancerClass() == null;
  }

  /// Where callers from outside reach a node.
  public static Optional<IpAddress> addressOf(Node node) {
    return Stream.concat(NodeAddresses.external(node), NodeAddresses.internal(node))
        .flatMap(address -> IpAddress.tryParseV4(address).stream())
        .findFirst();
  }

  /// The uids of the Services that a node serves.
  public static Set<String> servedBy(Node node) {
    return Arrays.stream(node.annotations().getOrDefault(ANNOTATION, "").split(",", -1))
        .filter(uid -> !uid.isEmpty())
        .collect(Collectors.toUnmodifiableSet());
  }

  /// The merge patch by which a Node says that it serves these.
  public static JsonObject patchServing(Set<String> uids) {
    Json value =
        uids.isEmpty() ? JsonNull.NULL : new JsonString(String.join(",", new TreeSet<>(uids)));
    return JsonObject.of(
        "metadata", JsonObject.of("annotations", JsonObject.of(ANNOTATION, value)));
  }
}
