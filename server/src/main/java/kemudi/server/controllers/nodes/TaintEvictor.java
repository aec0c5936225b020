package kemudi.server.controllers.nodes;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Taint;
import kemudi.model.client.Client;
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
import kemudi.model.workload.Taints;
import kemudi.server.context.ServerContext;

/// Deletes pods that do not tolerate a `NoExecute` taint of their node, or no longer do.
public final class TaintEvictor implements Component {
  /// As good as for ever, and safe to add to a time.
  private static final long LONGEST_SECONDS = Integer.MAX_VALUE;

  private final Client client;
  private final Timers timers;
  private final Informer<Node> nodes;
  private final Informer<Pod> pods;
  private final Index<String, Pod> podsByNode;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;

  /// Since when each pod, by uid, has been living on a toleration that runs out. It is not stored:
  /// time during which the server was down is no evidence against a node.
  private final Map<String, Duration> toleratingSince = new ConcurrentHashMap<>();

  public TaintEvictor(ServerContext context) {
    client = context.client();
    timers = context.timers();
    nodes = context.informers().of(Node.TYPE);
    pods = context.informers().of(Pod.TYPE);
    podsByNode = PodFacts.byNode(pods);
    queue = new WorkQueue<>("taint-evictor", timers);
    events = new EventRecorder(client, timers, "taint-eviction-controller", "");
  }

  @Override
  public void start() {
    nodes.awaitSynced();
    pods.awaitSynced();
    nodes.onEvent(
        (before, after) -> {
          if (after != null
              && !evicting(after).equals(before == null ? List.of() : evicting(before))) {
            podsByNode.get(after.name()).forEach(this::consider);
          }
        });
    pods.onEvent(
        (before, after) -> {
          if (after == null) {
            toleratingSince.remove(requireNonNull(before).uid());
          } else {
            consider(after);
          }
        });
    queue.serve(8, key -> pods.find(key).map(this::reconcile).orElse(Next.DONE));
  }

  /// How long a pod may stay under these taints; empty for ever.
  static Optional<Duration> allowance(PodSpec pod, List<Taint> taints) {
    return taints.stream()
        .flatMap(
            taint ->
                Taints.toleration(pod, taint)
                    .map(toleration -> Stream.ofNullable(toleration.tolerationSeconds()))
                    .orElseGet(() -> Stream.of(0L)))
        .min(Comparator.naturalOrder())
        .map(seconds -> Duration.ofSeconds(Math.clamp(seconds, 0, LONGEST_SECONDS)));
  }

  private Optional<Duration> allowance(Pod pod) {
    return nodes
        .find(ObjectKey.cluster(pod.spec().nodeName()))
        .filter(_ -> !pod.isDeleting())
        .flatMap(node -> allowance(pod.spec(), evicting(node)));
  }

  private void consider(Pod pod) {
    if (allowance(pod).isPresent()) {
      toleratingSince.putIfAbsent(pod.uid(), timers.elapsed());
      queue.add(pod.key());
    } else {
      toleratingSince.remove(pod.uid());
    }
  }

  private Next reconcile(Pod pod) {
    Optional<Duration> left =
        allowance(pod)
            .map(
                allowed ->
                    toleratingSince
                        .getOrDefault(pod.uid(), timers.elapsed())
                        .plus(allowed)
                        .minus(timers.elapsed()));
    if (left.isEmpty() || left.get().isPositive()) {
      return new Next(left);
    }
    client.updateStatus(
        StatusConditions.set(
            pod,
            StatusConditions.of(
                "DisruptionTarget",
                "True",
                "DeletionByTaintManager",
                "Taint manager: deleting due to NoExecute taint"),
            timers.instant()));
    client.delete(pod);
    events.normal(pod.reference(), "TaintManagerEviction", "Marking for deletion Pod " + pod.key());
    pods.awaitDeleting(pod);
    return Next.DONE;
  }

  private static List<Taint> evicting(Node node) {
    return node.spec().taints().stream()
        .filter(taint -> taint.effect().equals(Taints.NO_EXECUTE))
        .toList();
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
