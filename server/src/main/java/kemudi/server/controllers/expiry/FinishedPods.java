package kemudi.server.controllers.expiry;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.workload.PodFacts;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;

/// Deletes finished pods once there are too many: evicted ones first, then the oldest.
public final class FinishedPods implements Component {
  /// Upstream's limit.
  public static final int MOST_KEPT = 12_500;

  private final Client client;
  private final int mostKept;
  private final Informer<Pod> pods;
  private final Index<Boolean, Pod> finished;
  private final WorkQueue<String> queue;

  public FinishedPods(ServerContext context, int mostKept) {
    this.client = context.client();
    this.mostKept = mostKept;
    pods = context.informers().of(Pod.TYPE);
    finished =
        pods.index(
            "finished",
            pod ->
                PodFacts.isFinished(pod) && !pod.isDeleting() ? List.of(true) : List.<Boolean>of());
    queue = new WorkQueue<>("finished-pods", context.timers());
  }

  @Override
  public void start() {
    pods.onEvent(
        (_, _) -> {
          if (finished.count(true) > mostKept) {
            queue.add("the surplus");
          }
        });
    pods.awaitSynced();
    queue.serve(
        1,
        _ -> {
          Batches.atOnce(
              surplus(finished.get(true), mostKept),
              pod -> {
                client.delete(pod, DeleteOptions.EMPTY.withGracePeriodSeconds(0L));
                pods.awaitDeleting(pod);
              });
          return Next.DONE;
        });
  }

  static List<Pod> surplus(List<Pod> finished, int mostKept) {
    return finished.stream()
        .sorted(
            Comparator.comparing((Pod pod) -> !pod.status().reason().equals("Evicted"))
                .thenComparing(pod -> pod.metadata().creationTimestampOr(Instant.EPOCH))
                .thenComparing(Pod::key))
        .limit(Math.max(0, finished.size() - mostKept))
        .toList();
  }

  @Override
  public void close() {
    queue.close();
  }
}
