package kemudi.server.controllers.nodes;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Taint;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;
import org.jspecify.annotations.Nullable;

/// Notices nodes that have gone silent, and keeps each node's taints true to its conditions.
public final class NodeMonitor implements Component {
  private final Client client;
  private final Timers timers;
  private final Informer<Node> nodes;
  private final Informer<Lease> leases;
  private final Informer<Pod> pods;
  private final Index<Boolean, Node> byReadiness;
  private final Index<String, Pod> podsByNode;
  private final WorkQueue<String> queue;
  private final EventRecorder events;
  private final List<String> ownNames;

  /// When each node was last heard from, by this process's own clock. So a node's wrong clock does
  /// no harm, and after a restart of the server every node has its whole grace again.
  private final Map<String, Duration> lastHeard = new ConcurrentHashMap<>();

  public NodeMonitor(ServerContext context) {
    client = context.client();
    timers = context.timers();
    ownNames = context.config().otherNames();
    nodes = context.informers().of(Node.TYPE);
    leases = context.informers().of(Lease.TYPE, Query.in("kube-node-lease"));
    pods = context.informers().of(Pod.TYPE);
    byReadiness = nodes.index("ready", node -> List.of(isReady(node)));
    podsByNode = PodFacts.byNode(pods);
    queue = new WorkQueue<>("node-controller", timers);
    events = new EventRecorder(client, timers, "node-controller", "");
  }

  @Override
  public void start() {
    nodes.onEvent(this::nodeChanged);
    leases.onEvent(
        (_, lease) -> {
          if (lease != null) {
            lastHeard.computeIfPresent(lease.name(), (_, _) -> timers.elapsed());
          }
        });
    List.of(nodes, leases, pods).forEach(Informer::awaitSynced);
    queue.serve(
        4, name -> nodes.find(ObjectKey.cluster(name)).map(this::reconcile).orElse(Next.DONE));
  }

  private void nodeChanged(@Nullable Node before, @Nullable Node after) {
    if (after == null) {
      lastHeard.remove(requireNonNull(before).name());
    } else {
      if (before == null || hasReported(before, after)) {
        lastHeard.put(after.name(), timers.elapsed());
      }
      queue.add(after.name());
    }
    if (before == null || after == null || isReady(before) != isReady(after)) {
      byReadiness
          .get(false)
          .forEach(node -> queue.add(node.name())); // The outage has another size.
    }
  }

  private static boolean hasReported(Node before, Node after) {
    return !StatusConditions.find(before, "Ready").equals(StatusConditions.find(after, "Ready"))
        && !isUnknown(after);
  }

  private Next reconcile(Node node) {
    Duration heard = lastHeard.getOrDefault(node.name(), timers.elapsed());
    Duration left = heard.plus(NodeHealth.grace(node)).minus(timers.elapsed());
    if (!left.isPositive() && !isUnknown(node)) {
      nodes.awaitSeen(client.updateStatus(NodeHealth.silent(node, timers.instant())));
      events.normal(
          node.reference(), "NodeNotReady", "Node " + node.name() + " status is now: NodeNotReady");
      return Next.DONE;
    }
    NodeHealth.Outage outage =
        NodeHealth.Outage.of(byReadiness.count(true), byReadiness.count(false), ownIsReady());
    List<Taint> taints = NodeHealth.taints(node, outage, timers.instant());
    if (!taints.equals(node.spec().taints())) {
      nodes.awaitSeen(client.update(node.editSpec(spec -> spec.withTaints(taints))));
    }
    if (!isUnknown(node)) {
      return Next.after(left);
    }
    // A node that still reports speaks for its own pods, even while it is not ready. So does one
    // that is back, though its status has not arrived yet.
    if (!left.isPositive()) {
      Batches.atOnce(
          podsByNode.get(node.name()).stream().filter(PodFacts::isReady).toList(),
          this::markNotReady);
    }
    return left.isPositive() ? Next.after(left) : Next.DONE;
  }

  private boolean ownIsReady() {
    return ownNames.stream()
        .flatMap(name -> nodes.find(ObjectKey.cluster(name)).stream())
        .anyMatch(NodeMonitor::isReady);
  }

  private void markNotReady(Pod pod) {
    pods.awaitSeen(
        client.updateStatus(
            StatusConditions.set(
                pod,
                StatusConditions.of(
                    "Ready", "False", "NodeNotReady", "Its node has stopped reporting."),
                timers.instant())));
    events.warning(pod.reference(), "NodeNotReady", "Node is not ready");
  }

  private static boolean isReady(Node node) {
    return StatusConditions.isTrue(node, "Ready");
  }

  private static boolean isUnknown(Node node) {
    return StatusConditions.status(node, "Ready").equals("Unknown");
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
