package kemudi.node.pods;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodStatus;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.control.Next;
import kemudi.model.control.Overlay;
import kemudi.model.control.WorkQueue;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.plan.Report;

/// Tells the API of each pod's latest report. It has its own queue, so a slow or absent server
/// never holds up a container.
final class StatusWriter implements AutoCloseable {
  private static final int WRITERS = 8;
  private static final Duration USUAL_START = Duration.ofSeconds(1);

  /// `cleared` says that nothing of the pod runs or is mounted, so that its deletion may complete.
  private record Entry(Report report, boolean cleared) {}

  private final Client client;
  private final Overlay<Pod> pods;
  private final WorkQueue<String> queue;
  private final Map<String, Entry> latest = new ConcurrentHashMap<>();

  StatusWriter(NodeContext context) {
    this.client = context.client();
    this.pods = context.podOverlay();
    this.queue = new WorkQueue<>("pod status", context.timers());
  }

  void start() {
    queue.serve(WRITERS, this::write);
  }

  void publish(Report report, boolean cleared) {
    String uid = report.situation().pod().uid();
    latest.put(uid, new Entry(report, cleared));
    queue.add(uid);
  }

  /// For a pod that has only begun to start. One that is soon running is written once, not twice.
  void publishUnlessOvertaken(Report report) {
    String uid = report.situation().pod().uid();
    latest.put(uid, new Entry(report, false));
    queue.addAfter(uid, USUAL_START);
  }

  /// Compares again, as is due when someone else may have written the status.
  void review(String podUid) {
    queue.add(podUid);
  }

  void forget(String podUid) {
    latest.remove(podUid);
  }

  /// Whether the API has every report.
  boolean isSettled() {
    return latest.values().stream()
        .map(Entry::report)
        .allMatch(
            report ->
                pods.seen()
                    .find(report.situation().pod().key())
                    .map(Pod::status)
                    .filter(stored -> !report.over(stored).equals(stored))
                    .isEmpty());
  }

  private Next write(String uid) {
    Entry entry = latest.get(uid);
    if (entry != null) {
      pods.seen()
          .find(entry.report().situation().pod().key())
          .filter(pod -> pod.uid().equals(uid))
          .ifPresent(
              pod -> {
                if (pods.pinned(pod.key()).isPresent()) {
                  keep(pod, entry);
                } else {
                  write(pod, entry);
                }
              });
    }
    return Next.DONE;
  }

  /// A static pod's status stays on the node, from where it is copied to the mirror pod.
  private void keep(Pod pinned, Entry entry) {
    pods.edit(pinned, pod -> pod.withStatus(entry.report().over(pod.status())));
    if (entry.cleared() && pinned.isDeleting()) {
      pods.unpin(pinned);
    }
  }

  private void write(Pod stored, Entry entry) {
    if (stored.resourceVersion().equals("0")) {
      return; // only remembered, and reviewed when the server has told of it
    }
    PodStatus status = entry.report().over(stored.status());
    if (!status.equals(stored.status())) {
      pods.stored().awaitSeen(client.updateStatus(stored.withStatus(status)));
    }
    // With a grace of zero already set, only finalizers keep the pod.
    if (entry.cleared()
        && stored.isDeleting()
        && stored.metadata().deletionGracePeriodSecondsOr(1) != 0) {
      client.delete(stored, DeleteOptions.EMPTY.withGracePeriodSeconds(0L));
      latest.remove(stored.uid(), entry);
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
