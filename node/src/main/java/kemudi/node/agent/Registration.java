package kemudi.node.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeCondition;
import kemudi.model.api.core.NodeStatus;
import kemudi.model.api.core.NodeSystemInfo;
import kemudi.model.api.core.Taint;
import kemudi.model.client.ApiException;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Quantity;
import kemudi.model.workload.StatusConditions;
import kemudi.node.context.NodeContext;
import kemudi.node.runtime.RuntimeState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps this machine's Node registered and true, and renews its Lease.
public final class Registration implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);
  private static final Duration RENEWAL = Duration.ofSeconds(10);
  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final int LEASE_SECONDS = 40;

  /// How long a Ready node may seem not to be before it says so. A restart of the daemon or of
  /// containerd disturbs no pod, and must not have the node tainted and its pods marked unready.
  private static final Duration DOUBT = Duration.ofSeconds(10);

  /// What the node's owner chose for it.
  public record Choices(
      Map<String, String> labels, List<Taint> taints, Map<String, Quantity> allocatable) {}

  private enum Duty {
    NODE,
    LEASE
  }

  private final NodeContext context;
  private final Hardware machine;
  private final Choices choices;
  private final Supplier<RuntimeState> runtime;
  private final BooleanSupplier networkReady;
  private final Supplier<Map<String, String>> pressures;
  private final Informer<Node> nodes;
  private final WorkQueue<Duty> queue;
  private Optional<Duration> unreadySince = Optional.empty();
  private Optional<Lease> lease = Optional.empty();
  private Map<String, Quantity> capacity = Map.of();
  private NodeSystemInfo info = NodeSystemInfo.EMPTY;
  private boolean labelled;
  private volatile boolean failing;
  private volatile boolean shuttingDown;

  public Registration(
      NodeContext context,
      Hardware machine,
      Choices choices,
      Supplier<RuntimeState> runtime,
      BooleanSupplier networkReady,
      Supplier<Map<String, String>> pressures) {
    this.pressures = pressures;
    this.context = context;
    this.machine = machine;
    this.choices = choices;
    this.runtime = runtime;
    this.networkReady = networkReady;
    this.nodes = context.informers().of(Node.TYPE);
    this.queue = new WorkQueue<>("node registration", context.timers());
  }

  @Override
  public void start() {
    capacity = machine.capacity();
    info = machine.info();
    nodes.onEvent(
        (before, after) -> {
          if (after != null && after.name().equals(context.name())) {
            refresh();
            if (before == null) {
              queue.add(Duty.LEASE);
            }
          }
        });
    refresh();
    queue.serve(Duty.values().length, this::perform);
  }

  /// Has the Node brought up to date now.
  public void refresh() {
    queue.add(Duty.NODE);
  }

  /// Has the Node say that it is not ready, so that no more pods come.
  public void shutDown() {
    shuttingDown = true;
    refresh();
  }

  /// Retries at a steady pace, because a long back-off would outlast the Lease.
  private Next perform(Duty duty) {
    try {
      Next next = duty == Duty.NODE ? report() : renew();
      failing = false;
      return next;
    } catch (ApiException e) {
      if (e.code() == 409) {
        return Next.after(Duration.ofMillis(20));
      }
      if (!failing) {
        LOG.warn("cannot update node {}, and will keep trying: {}", context.name(), e.getMessage());
      }
      failing = true;
      return Next.after(RETRY);
    }
  }

  private Next report() {
    NodeReport report =
        new NodeReport(
            context.address(),
            choices.labels(),
            capacity,
            choices.allocatable(),
            info,
            runtime.get(),
            networkReady.getAsBoolean(),
            pressures.get(),
            shuttingDown);
    ObjectKey key = ObjectKey.cluster(context.name());
    Instant now = context.timers().instant();
    Optional<Node> found = nodes.find(key).or(() -> context.client().find(Node.TYPE, key));
    if (found.isEmpty()) {
      Node node =
          report.labelled(Node.TYPE.named(key)).editSpec(spec -> spec.withTaints(choices.taints()));
      context.client().create(node.withStatus(report.status(node, now)));
      return Next.after(RENEWAL);
    }
    Node node = found.get();
    // Once for each start, so that `kubectl label` has the last word in between.
    if (!labelled && !report.labelled(node).labels().equals(node.labels())) {
      node = context.client().update(report.labelled(node));
    }
    labelled = true;
    Duration elapsed = context.timers().elapsed();
    unreadySince = report.complaint().map(_ -> unreadySince.orElse(elapsed));
    if (isReady(node)
        && !shuttingDown
        && unreadySince.filter(since -> elapsed.minus(since).compareTo(DOUBT) < 0).isPresent()) {
      return Next.after(RETRY);
    }
    NodeStatus status = report.status(node, now);
    if (!status.equals(node.status())) {
      Node written = context.client().updateStatus(node.withStatus(status));
      tellOfPressures(node, written);
      if (isReady(written) != isReady(node)) {
        String reason = isReady(written) ? "NodeReady" : "NodeNotReady";
        context
            .events()
            .normal(node.reference(), reason, "Node " + node.name() + " status is now: " + reason);
      }
    }
    return Next.after(RENEWAL);
  }

  private static boolean isReady(Node node) {
    return StatusConditions.isTrue(node, "Ready");
  }

  /// Tells of each pressure that has come or gone, as `NodeHasDiskPressure` does.
  private void tellOfPressures(Node before, Node after) {
    for (NodeCondition condition : after.status().conditions()) {
      if (condition.reason().startsWith("KubeletHas")
          && condition.status().equals("True")
              != StatusConditions.isTrue(before, condition.type())) {
        String reason = condition.reason().replace("Kubelet", "Node");
        context
            .events()
            .normal(
                after.reference(), reason, "Node " + after.name() + " status is now: " + reason);
      }
    }
  }

  private Next renew() {
    Optional<Node> node = nodes.find(ObjectKey.cluster(context.name()));
    if (node.isEmpty()) {
      return Next.DONE; // until it is registered again
    }
    ObjectKey key = new ObjectKey("kube-node-lease", context.name());
    Optional<Lease> stored = lease.or(() -> context.client().find(Lease.TYPE, key));
    lease = Optional.empty(); // so that after a failure it is read again
    Lease renewed =
        stored
            .orElse(Lease.TYPE.named(key))
            .editMetadata(
                metadata ->
                    metadata.withOwnerReferences(
                        List.of(
                            node.get()
                                .asController()
                                .withController(null)
                                .withBlockOwnerDeletion(null))))
            .editSpec(
                spec ->
                    spec.withHolderIdentity(context.name())
                        .withLeaseDurationSeconds(LEASE_SECONDS)
                        .withRenewTime(context.timers().instant()));
    lease =
        Optional.of(
            stored.isPresent()
                ? context.client().update(renewed)
                : context.client().create(renewed));
    return Next.after(RENEWAL);
  }

  @Override
  public void close() {
    queue.close();
  }
}
