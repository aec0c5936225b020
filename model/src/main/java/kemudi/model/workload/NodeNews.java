package kemudi.model.workload;

import kemudi.model.api.core.Node;
import kemudi.model.control.Informer;

/// Tells the changes of a Node that say how it is reached from its heartbeats. Whatever is made
/// from all nodes would otherwise be made again as often as any one of them reports.
public final class NodeNews {
  private NodeNews() {}

  /// Runs a task when a node comes or goes, or its labels, annotations, addresses or readiness
  /// change.
  public static void follow(Informer<Node> nodes, Runnable task) {
    nodes.onEvent(
        (before, after) -> {
          if (before == null || after == null || differ(before, after)) {
            task.run();
          }
        });
  }

  static boolean differ(Node before, Node after) {
    return !before.labels().equals(after.labels())
        || !before.annotations().equals(after.annotations())
        || !before.status().addresses().equals(after.status().addresses())
        || StatusConditions.isTrue(before, "Ready") != StatusConditions.isTrue(after, "Ready");
  }
}
