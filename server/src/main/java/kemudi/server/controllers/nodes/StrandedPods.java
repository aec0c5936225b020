package kemudi.server.controllers.nodes;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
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
import kemudi.server.controllers.ownership.Batches;

/// Ends pods that no node ever will: those of a node that is gone, and those being deleted on a
/// node that is out of service or on none. Its keys are node names.
public final class StrandedPods implements Component {
  /// A node that is deleted and registers again within this time keeps its pods.
  private static final Duration QUARANTINE = Duration.ofSeconds(40);

  private final Client client;
  private final Timers timers;
  private final Informer<Node> nodes;
  private final Informer<Pod> pods;
  private final Index<String, Pod> podsByNode;
  private final WorkQueue<String> queue;
  private final Map<String, Duration> missingSince = new ConcurrentHashMap<>();

  public StrandedPods(ServerContext context) {
    client = context.client();
    timers = context.timers();
    nodes = context.informers().of(Node.TYPE);
    pods = context.informers().of(Pod.TYPE);
    podsByNode = PodFacts.byNode(pods);
    queue = new WorkQueue<>("stranded-pods", timers);
  }

  @Override
  public void start() {
    nodes.awaitSynced();
    pods.awaitSynced();
    nodes.onEvent(
        (before, after) -> {
          if (before == null || after == null || isOutOfService(after)) {
            queue.add(requireNonNullElse(after, before).name());
          }
        });
    pods.onEvent(
        (_, pod) -> {
          if (pod != null && mayBeStranded(pod)) {
            queue.add(pod.spec().nodeName());
          }
        });
    queue.serve(2, this::reconcile);
  }

  private boolean mayBeStranded(Pod pod) {
    String node = pod.spec().nodeName();
    return node.isEmpty()
        ? pod.isDeleting()
        : nodes.find(ObjectKey.cluster(node)).map(StrandedPods::isOutOfService).orElse(true);
  }

  private Next reconcile(String name) {
    List<Pod> residents = podsByNode.get(name);
    Optional<Node> node = nodes.find(ObjectKey.cluster(name));
    if (name.isEmpty() || node.isPresent() || residents.isEmpty()) {
      missingSince.remove(name);
      if (node.map(StrandedPods::isOutOfService).orElse(true)) {
        Batches.atOnce(residents.stream().filter(Pod::isDeleting).toList(), pod -> end(pod, pod));
      }
      return Next.DONE;
    }
    Duration left =
        missingSince
            .computeIfAbsent(name, _ -> timers.elapsed())
            .plus(QUARANTINE)
            .minus(timers.elapsed());
    if (left.isPositive()) {
      return Next.after(left);
    }
    if (client.find(Node.TYPE, ObjectKey.cluster(name)).isEmpty()) {
      Condition why =
          StatusConditions.of(
              "DisruptionTarget", "True", "DeletionByPodGC", "PodGC: node no longer exists");
      Batches.atOnce(residents, pod -> end(pod, StatusConditions.set(pod, why, timers.instant())));
    }
    missingSince.remove(name);
    return Next.DONE;
  }

  /// A pod with finalizers is marked as failed first: a Job holds on to one until it has a final
  /// phase.
  private void end(Pod pod, Pod explained) {
    if (!PodFacts.isFinished(pod) && !pod.metadata().finalizers().isEmpty()) {
      pods.awaitSeen(
          client.updateStatus(explained.editStatus(status -> status.withPhase("Failed"))));
    }
    client.delete(pod, DeleteOptions.EMPTY.withGracePeriodSeconds(0L));
  }

  private static boolean isOutOfService(Node node) {
    return !StatusConditions.isTrue(node, "Ready")
        && node.spec().taints().stream()
            .anyMatch(taint -> taint.key().equals(Taints.OUT_OF_SERVICE));
  }

  @Override
  public void close() {
    queue.close();
  }
}
