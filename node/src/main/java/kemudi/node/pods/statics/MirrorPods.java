package kemudi.node.pods.statics;

import java.util.Optional;
import java.util.function.Consumer;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodStatus;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.client.ApiException;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.Overlay;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.node.context.NodeContext;

/// Shows each static pod in the API. Nothing that is done to a mirror reaches the pod.
final class MirrorPods implements Component {
  private final NodeContext context;
  private final Overlay<Pod> pods;
  private final Informer<Node> nodes;
  private final WorkQueue<ObjectKey> queue;

  MirrorPods(NodeContext context) {
    this.context = context;
    this.pods = context.podOverlay();
    this.nodes = context.informers().of(Node.TYPE);
    this.queue = new WorkQueue<>("mirror pods", context.timers());
  }

  @Override
  public void start() {
    Consumer<Pod> wake =
        pod -> {
          if (pod.annotations().containsKey(PodManifest.HASH)
              || PodFacts.isMirror(pod)
              || pods.pinned(pod.key()).isPresent()) {
            queue.add(pod.key());
          }
        };
    pods.seen().onChange(wake);
    pods.stored().onChange(wake);
    nodes.onEvent(
        (before, _) -> {
          if (before == null) {
            pods.pinned().forEach(wake);
          }
        });
    queue.serve(1, this::reconcile);
  }

  private Next reconcile(ObjectKey key) {
    pods.stored().awaitSynced();
    Optional<Pod> running = pods.pinned(key);
    Optional<Pod> stored = pods.stored().find(key);
    if (stored.isEmpty()) {
      running.filter(pod -> !pod.isDeleting()).ifPresent(this::create);
    } else if (PodFacts.isMirror(stored.get())) {
      Pod mirror = stored.get();
      running
          .filter(
              pod ->
                  !mirror.isDeleting()
                      && pod.uid().equals(mirror.annotations().get(PodFacts.MIRROR)))
          .ifPresentOrElse(
              pod -> copyStatus(pod, mirror),
              () ->
                  context.client().delete(mirror, DeleteOptions.EMPTY.withGracePeriodSeconds(0L)));
    }
    return Next.DONE;
  }

  private void create(Pod pod) {
    Optional<Node> node = nodes.find(ObjectKey.cluster(context.name()));
    if (node.isEmpty()) {
      return;
    }
    OwnerReference owner =
        OwnerReference.EMPTY
            .withApiVersion("v1")
            .withKind(Node.TYPE.kind())
            .withName(context.name())
            .withUid(node.get().uid())
            .withController(true);
    Pod mirror =
        Pod.TYPE
            .named(pod.key())
            .editMetadata(
                metadata ->
                    metadata
                        .withLabels(pod.labels())
                        .withAnnotations(pod.annotations())
                        .putInAnnotations(PodFacts.MIRROR, pod.uid())
                        .addToOwnerReferences(owner))
            .withSpec(pod.spec());
    try {
      pods.stored().awaitSeen(context.client().create(mirror));
    } catch (ApiException e) {
      if (e.code() < 500) {
        context
            .events()
            .warning(
                node.get().reference().withUid(context.name()),
                "FailedMirrorPod",
                "The static pod "
                    + pod.key()
                    + " runs, but the API will not show it: "
                    + e.getMessage());
      }
      throw e;
    }
  }

  private void copyStatus(Pod pod, Pod mirror) {
    if (pod.status().phase().isEmpty()) {
      return;
    }
    // Admission may have given the mirror resources, and with them a class that cannot change.
    PodStatus status =
        pod.status()
            .withObservedGeneration(mirror.metadata().generation())
            .withQosClass(mirror.status().qosClass());
    if (!status.equals(mirror.status())) {
      pods.stored().awaitSeen(context.client().updateStatus(mirror.withStatus(status)));
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
