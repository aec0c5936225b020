package kemudi.server.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.Node;
import kemudi.model.workload.Taints;
import kemudi.server.scheduler.decide.Host;
import kemudi.server.scheduler.decide.Tenant;

/// Which pods are on which node, those whose binding is still being written included. Its one user
/// guards it with a lock.
final class Occupancy {
  private final Map<String, Node> nodes = new TreeMap<>();
  private final Map<String, Map<String, Tenant>> tenantsByNode = new HashMap<>();
  private final Map<String, String> nodeByUid = new HashMap<>();

  /// Each node's totals, dropped when it changes and added up again when next needed.
  private final Map<String, Host> hosts = new HashMap<>();

  /// Takes a node in, and returns whether any filter could now answer differently.
  boolean put(Node node) {
    Node before = nodes.put(node.name(), node);
    hosts.remove(node.name());
    return before == null
        || !before.spec().equals(node.spec())
        || !before.labels().equals(node.labels())
        || !before.status().allocatable().equals(node.status().allocatable())
        || !Taints.implied(before).equals(Taints.implied(node));
  }

  void remove(Node node) {
    nodes.remove(node.name());
    hosts.remove(node.name());
  }

  Optional<Tenant> find(String uid) {
    return Optional.ofNullable(nodeByUid.get(uid))
        .map(tenantsByNode::get)
        .map(tenants -> tenants.get(uid));
  }

  boolean isOn(String node, String uid) {
    return node.equals(nodeByUid.get(uid));
  }

  void place(Tenant tenant, String node) {
    vacate(tenant.uid());
    nodeByUid.put(tenant.uid(), node);
    tenantsByNode.computeIfAbsent(node, _ -> new HashMap<>()).put(tenant.uid(), tenant);
    hosts.remove(node);
  }

  /// Returns whether the pod was on a node.
  boolean vacate(String uid) {
    String node = nodeByUid.remove(uid);
    if (node == null) {
      return false;
    }
    Map<String, Tenant> tenants = requireNonNull(tenantsByNode.get(node));
    tenants.remove(uid);
    if (tenants.isEmpty()) {
      tenantsByNode.remove(node);
    }
    hosts.remove(node);
    return true;
  }

  List<Host> hosts() {
    return nodes.values().stream()
        .map(
            node ->
                hosts.computeIfAbsent(
                    node.name(),
                    name -> Host.of(node, tenantsByNode.getOrDefault(name, Map.of()).values())))
        .toList();
  }
}
