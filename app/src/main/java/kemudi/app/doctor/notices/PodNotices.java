package kemudi.app.doctor.notices;

import java.time.Duration;
import kemudi.app.doctor.pods.PodWalk;
import kemudi.model.api.core.Pod;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.server.context.ServerContext;

/// Examines each pod that changes and does not look well. A pod that starts as it should is ready
/// before its turn comes, and so costs one timer.
public final class PodNotices implements Component {
  /// Lets a symptom's Events be written, and a passing one pass.
  private static final Duration SOON = Duration.ofSeconds(3);

  /// For a pod that is merely not ready yet.
  private static final Duration LATER = Duration.ofSeconds(35);

  /// Some faults are only that time has passed. After this much, all of them have shown.
  private static final Duration LAST_LOOK = Duration.ofMinutes(15);

  private final Informer<Pod> pods;
  private final Timers timers;
  private final NoticeBoard board;
  private final WorkQueue<ObjectKey> queue;

  public PodNotices(ServerContext context) {
    this.pods = context.informers().of(Pod.TYPE);
    this.timers = context.timers();
    this.board = new NoticeBoard(context.client(), timers);
    this.queue = new WorkQueue<>("pod notices", timers);
  }

  @Override
  public void start() {
    pods.onEvent(
        (_, pod) -> {
          if (pod != null && isOfInterest(pod)) {
            queue.addAfter(pod.key(), PodWalk.showsSymptom(pod, timers.instant()) ? SOON : LATER);
          }
        });
    queue.serve(
        1, key -> pods.find(key).filter(this::isOfInterest).map(this::examine).orElse(Next.DONE));
  }

  /// A build tells of its own failure, and a pod that ended long ago is history.
  private boolean isOfInterest(Pod pod) {
    return !pod.isDeleting()
        && !PodWalk.looksWell(pod, timers.instant())
        && pod.controllerKey(Build.TYPE).isEmpty()
        && (!PodFacts.isFinished(pod) || quiet(pod).compareTo(LAST_LOOK) < 0);
  }

  private Next examine(Pod pod) {
    boolean told = board.post(pod, sight -> PodWalk.of(sight, pod).findings());
    Duration quiet = quiet(pod);
    return told || quiet.compareTo(LAST_LOOK) > 0 ? Next.DONE : Next.after(LATER.plus(quiet));
  }

  private Duration quiet(Pod pod) {
    return Duration.between(PodWalk.lastChange(pod), timers.instant()).abs();
  }

  @Override
  public void close() {
    queue.close();
  }
}
