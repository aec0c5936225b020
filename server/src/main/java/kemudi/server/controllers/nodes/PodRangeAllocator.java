package kemudi.server.controllers.nodes;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Gives each node its share of the pod range. The nodes themselves are the record of what is
/// taken.
public final class PodRangeAllocator implements Component {
  private final Client client;
  private final Cidr range;
  private final Informer<Node> nodes;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;

  public PodRangeAllocator(ServerContext context) {
    client = context.client();
    range = context.config().network().pods();
    nodes = context.informers().of(Node.TYPE);
    queue = new WorkQueue<>("pod-range-allocator", context.timers());
    events = new EventRecorder(client, context.timers(), "cidrAllocator", "");
  }

  @Override
  public void start() {
    nodes.onEvent(
        (_, after) ->
            (after == null ? nodes.list() : List.of(after))
                .stream()
                    .filter(PodRangeAllocator::lacksRange)
                    .forEach(node -> queue.add(node.key())));
    nodes.awaitSynced();
    // One worker, so that no two nodes are given the same free range.
    queue.serve(
        1,
        key -> {
          nodes.find(key).filter(PodRangeAllocator::lacksRange).ifPresent(this::allocate);
          return Next.DONE;
        });
  }

  private void allocate(Node node) {
    List<Cidr> taken =
        nodes.list().stream()
            .flatMap(
                other ->
                    Stream.concat(
                        Stream.of(other.spec().podCIDR()), other.spec().podCIDRs().stream()))
            .flatMap(text -> Cidr.tryParse(text).stream())
            .toList();
    firstFree(range, taken)
        .map(Cidr::toString)
        .ifPresentOrElse(
            free ->
                nodes.awaitSeen(
                    client.update(
                        node.editSpec(spec -> spec.withPodCIDR(free).withPodCIDRs(List.of(free))))),
            () ->
                events.warning(
                    node.reference(),
                    "CIDRNotAvailable",
                    "Every part of the pod range "
                        + range
                        + " belongs to a node. Delete a node that is no longer used."));
  }

  static Optional<Cidr> firstFree(Cidr range, List<Cidr> taken) {
    int prefix = Math.max(range.prefix(), ClusterNetwork.NODE_PREFIX);
    Set<Cidr> shares = new HashSet<>(taken);
    List<Cidr> odd = taken.stream().filter(other -> other.prefix() != prefix).toList();
    return LongStream.range(0, 1L << (prefix - range.prefix()))
        .mapToObj(index -> range.subnet(prefix, index))
        .filter(share -> !shares.contains(share) && odd.stream().noneMatch(share::overlaps))
        .findFirst();
  }

  private static boolean lacksRange(Node node) {
    return node.spec().podCIDR().isEmpty() && node.spec().podCIDRs().isEmpty();
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
