package kemudi.server.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.Node;
import kemudi.model.workload.Taints;
import kemudi.server.scheduler.decide.Host;
import kemudi.server.scheduler.decide.Roster;
import kemudi.server.scheduler.decide.Tenant;

/// Which pods are on which node, those whose binding is still being written included. Its one user
/// guards it with a lock.
final class Occupancy {
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Map<String, Tenant>> tenantsByNode = new HashMap<>();
  private final Map<String, String> nodeByUid = new HashMap<>();

  private final Roster roster = new Roster();

  /// The nodes that have changed, whose totals are added up again when they are next needed.
  private final Set<String> stale = new LinkedHashSet<>();

  /// Takes a node in, and returns whether any filter could now answer differently.
  boolean put(Node node) {
    Node before = nodes.put(node.name(), node);
    stale.add(node.name());
    return before == null
        || !before.spec().equals(node.spec())
        || !before.labels().equals(node.labels())
        || !before.status().allocatable().equals(node.status().allocatable())
        || !Taints.implied(before).equals(Taints.implied(node));
  }

  void remove(Node node) {
    nodes.remove(node.name());
    stale.remove(node.name());
    roster.remove(node.name());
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
    touch(node);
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
    touch(node);
    return true;
  }

  private void touch(String node) {
    if (nodes.containsKey(node)) {
      stale.add(node);
    }
  }

  /// The same one each time, brought up to date.
  Roster roster() {
    for (String name : stale) {
      roster.put(
          Host.of(
              requireNonNull(nodes.get(name)),
              tenantsByNode.getOrDefault(name, Map.of()).values()));
    }
    stale.clear();
    return roster;
  }
}
