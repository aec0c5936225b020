package kemudi.node.agent;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.client.PatchType;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Listeners;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.TakenPorts;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;

/// Keeps this Node's [TakenPorts] true. A look reads the kernel's socket tables; processes are
/// searched only for a socket that is new, and the Node is written only when something has changed.
public final class PortReport implements Component {
  private static final Duration EVERY = Duration.ofSeconds(5);
  private static final int MOST_PORTS = 2000;

  private final NodeContext context;
  private final Informer<Node> nodes;
  private final WorkQueue<String> queue;
  private Set<Listeners.Socket> sockets = Set.of();
  private Map<Listeners.Socket, String> others = Map.of();

  public PortReport(NodeContext context) {
    this.context = context;
    this.nodes = context.informers().of(Node.TYPE);
    this.queue = new WorkQueue<>("port report", context.timers());
  }

  @Override
  public void start() {
    queue.addAfter(context.name(), Duration.ofSeconds(1));
    queue.serve(1, this::report);
  }

  private Next report(String name) {
    Set<Listeners.Socket> now = Listeners.all();
    if (!now.equals(sockets)) {
      sockets = now;
      others = Listeners.heldByOthers(now, others);
    }
    Map<Integer, String> holders = new HashMap<>();
    others.entrySet().stream()
        .sorted(
            Comparator.comparingInt(
                    (Map.Entry<Listeners.Socket, String> each) -> each.getKey().port())
                .thenComparing(Map.Entry::getValue))
        .limit(MOST_PORTS)
        .forEach(each -> holders.putIfAbsent(each.getKey().port(), each.getValue()));
    ObjectKey key = ObjectKey.cluster(name);
    try {
      nodes
          .find(key)
          .flatMap(node -> TakenPorts.patch(node, holders))
          .ifPresent(patch -> context.client().patch(Node.TYPE, key, PatchType.MERGE, patch));
    } catch (ApiException _) {
      // The server is away, which the Node's registration reports.
    }
    return Next.after(EVERY);
  }

  @Override
  public void close() {
    queue.close();
  }
}
