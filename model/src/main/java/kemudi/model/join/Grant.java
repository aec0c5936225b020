package kemudi.model.join;

import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// What a server gives a node.
///
/// @param client the certificate with which it calls the API
/// @param serving the certificate of its own ports, good for `address`
public record Grant(String client, String serving, IpAddress address, ClusterNetwork network) {
  /// Throws [IllegalArgumentException] if an address or a range is missing.
  public static Grant of(JsonObject json) {
    return new Grant(
        json.string("client"),
        json.string("serving"),
        IpAddress.parse(json.string("address")),
        networkIn(json));
  }

  static ClusterNetwork networkIn(JsonObject json) {
    return new ClusterNetwork(
        Cidr.parse(json.string("podRange")),
        Cidr.parse(json.string("serviceRange")),
        json.string("clusterDomain"));
  }

  /// What a machine is told whose grant has ended with its Node.
  public static Problem removal(String name) {
    return new Problem(
        "node-removed",
        "Node " + name + " has been removed from the cluster",
        "Join again with `kemudi join` and a new token, or clear this machine with `kemudi reset --yes`.");
  }

  public JsonObject json() {
    return json(network)
        .with("client", client)
        .with("serving", serving)
        .with("address", address.toString());
  }

  static JsonObject json(ClusterNetwork network) {
    return JsonObject.of("podRange", network.pods().toString())
        .with("serviceRange", network.services().toString())
        .with("clusterDomain", network.domain());
  }
}
