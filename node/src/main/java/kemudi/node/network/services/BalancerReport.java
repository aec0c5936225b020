package kemudi.node.network.services;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.net.LoadBalancers;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import org.jspecify.annotations.Nullable;

/// Notes on this Node which LoadBalancers it serves. The server turns the notes into their status,
/// because a node may not write to a Service.
final class BalancerReport implements AutoCloseable {
  private final Client client;
  private final ObjectKey self;
  private final Informer<Node> nodes;
  private final WorkQueue<ObjectKey> queue;
  private final Map<ObjectKey, String> serving = new HashMap<>();
  private volatile @Nullable Set<String> published;

  BalancerReport(NodeContext context) {
    client = context.client();
    self = ObjectKey.cluster(context.name());
    nodes = context.informers().of(Node.TYPE);
    queue = new WorkQueue<>("load balancer report", context.timers());
    queue.serve(1, _ -> write());
    nodes.onChange(
        node -> {
          if (node.key().equals(self)) {
            queue.add(self);
          }
        });
  }

  void serve(Service service) {
    serving.put(service.key(), service.uid());
  }

  void withdraw(ObjectKey service) {
    serving.remove(service);
  }

  /// Whether the Node says so, which it still does after a restart.
  boolean wasServing(Service service) {
    return nodes
        .find(self)
        .filter(node -> LoadBalancers.servedBy(node).contains(service.uid()))
        .isPresent();
  }

  /// The rules of what is served are in.
  void publish() {
    Set<String> now = Set.copyOf(serving.values());
    if (!now.equals(published)) {
      published = now;
      queue.add(self);
    }
  }

  private Next write() {
    Set<String> wanted = published;
    if (wanted != null
        && nodes
            .find(self)
            .filter(node -> !LoadBalancers.servedBy(node).equals(wanted))
            .isPresent()) {
      nodes.awaitSeen(
          client.patch(Node.TYPE, self, PatchType.MERGE, LoadBalancers.patchServing(wanted)));
    }
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
  }
}
