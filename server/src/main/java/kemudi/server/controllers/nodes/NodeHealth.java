package kemudi.server.controllers.nodes;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Taint;
import kemudi.model.workload.StatusConditions;
import kemudi.model.workload.Taints;

/// Decides the conditions of a silent node, and the taints of any node.
final class NodeHealth {
  private static final Duration GRACE = Duration.ofSeconds(50);
  private static final Duration FIRST_GRACE = Duration.ofSeconds(60);

  /// How much of the cluster is down. The more it is, the likelier that the fault is the server's
  /// own or the network's, and that pods which are evicted were running well.
  enum Outage {
    /// Pods are evicted from nodes that are down.
    LOCAL,
    /// No further node has its pods evicted.
    WIDE,
    /// Evictions that were under way are called off too.
    TOTAL;

    /// A server hears its own node even with its cable out, so that one proves nothing. Of just two
    /// machines either may be at fault, and the server's is the one that can take the pods.
    static Outage of(int ready, int notReady, boolean ownIsReady) {
      if (ready == 0 || (ready == 1 && ownIsReady && notReady > 1)) {
        return TOTAL;
      }
      return notReady > 2 && notReady * 100L >= (ready + notReady) * 55L ? WIDE : LOCAL;
    }
  }

  private NodeHealth() {}

  /// How long a node may be silent.
  static Duration grace(Node node) {
    return StatusConditions.find(node, "Ready").isPresent() ? GRACE : FIRST_GRACE;
  }

  static Node silent(Node node, Instant now) {
    Node marked = node;
    for (String type : List.of("Ready", "MemoryPressure", "DiskPressure", "PIDPressure")) {
      marked =
          switch (StatusConditions.status(node, type)) {
            case "Unknown" -> marked;
            case "" ->
                StatusConditions.set(
                    marked,
                    StatusConditions.of(
                        type,
                        "Unknown",
                        "NodeStatusNeverUpdated",
                        "Kubelet never posted node status."),
                    now);
            default ->
                StatusConditions.set(
                    marked,
                    StatusConditions.of(
                        type,
                        "Unknown",
                        "NodeStatusUnknown",
                        "Kubelet stopped posting node status."),
                    now);
          };
    }
    return marked;
  }

  /// The node's taints, with those that stand for its state brought up to date.
  static List<Taint> taints(Node node, Outage outage, Instant now) {
    List<Taint> present = node.spec().taints();
    List<Taint> wanted = new ArrayList<>(Taints.implied(node));
    if (outage == Outage.LOCAL
        || (outage == Outage.WIDE && present.stream().anyMatch(NodeHealth::evictsForHealth))) {
      switch (StatusConditions.status(node, "Ready")) {
        case "False" -> wanted.add(Taints.of(Taints.NOT_READY, Taints.NO_EXECUTE));
        case "Unknown" -> wanted.add(Taints.of(Taints.UNREACHABLE, Taints.NO_EXECUTE));
        default -> {}
      }
    }
    List<Taint> taints = new ArrayList<>();
    for (Taint taint : present) {
      boolean stillWanted = wanted.remove(Taints.of(taint.key(), taint.effect()));
      if (stillWanted || !(Taints.isImplied(taint) || evictsForHealth(taint))) {
        taints.add(taint);
      }
    }
    wanted.forEach(taint -> taints.add(taint.withTimeAdded(now)));
    return taints;
  }

  private static boolean evictsForHealth(Taint taint) {
    return taint.effect().equals(Taints.NO_EXECUTE)
        && List.of(Taints.NOT_READY, Taints.UNREACHABLE).contains(taint.key());
  }
}
