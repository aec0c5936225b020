package kemudi.node.pods;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.node.pods.plan.Reclaim;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.runtime.RuntimeState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Stops a node's pods before its machine goes off. The critical ones go last, since the others may
/// need them to the end.
final class Shutdown {
  private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);

  /// The priority of `system-cluster-critical`.
  private static final int CRITICAL = 2_000_000_000;

  /// For the kill after a grace period, and for the sandbox.
  private static final Duration SLACK = Duration.ofSeconds(15);

  /// The server may be going off too.
  private static final Duration TELLING = Duration.ofSeconds(5);

  private final PodWorker.Crew crew;
  private final Collection<PodWorker> workers;
  private final Runnable wakeAll;
  private volatile Predicate<Pod> reached = _ -> false;

  /// `workers` is a live view.
  Shutdown(PodWorker.Crew crew, Collection<PodWorker> workers, Runnable wakeAll) {
    this.crew = crew;
    this.workers = workers;
    this.wakeAll = wakeAll;
  }

  /// Whether it is this pod's turn to stop, or has been.
  boolean hasReached(Pod pod) {
    return reached.test(pod);
  }

  void run() {
    stop(pod -> pod.spec().priorityOr(0) < CRITICAL);
    stop(_ -> true);
    await(crew.statuses()::isSettled, TELLING);
  }

  private void stop(Predicate<Pod> wave) {
    reached = wave;
    wakeAll.run();
    await(
        () -> !(crew.node().runtimeState().get() instanceof RuntimeState.Up) || left().isEmpty(),
        Reclaim.SHUTDOWN_GRACE.plus(SLACK));
    left().forEach(pod -> LOG.warn("{} has not stopped, and is left to the machine", pod));
  }

  private List<ObjectKey> left() {
    List<Situation> seen =
        workers.stream()
            .flatMap(worker -> worker.report().stream())
            .map(Report::situation)
            .toList();
    Set<String> stopped =
        seen.stream()
            .filter(Situation::isShutDown)
            .map(each -> each.pod().uid())
            .collect(Collectors.toSet());
    // A daemon that has just started has pods that no worker has looked at yet.
    return Stream.concat(crew.context().pods().list().stream(), seen.stream().map(Situation::pod))
        .filter(pod -> hasReached(pod) && !stopped.contains(pod.uid()))
        .map(Pod::key)
        .distinct()
        .toList();
  }

  private void await(BooleanSupplier done, Duration patience) {
    Timers timers = crew.context().timers();
    Duration deadline = timers.elapsed().plus(patience);
    try {
      while (!done.getAsBoolean() && timers.elapsed().compareTo(deadline) < 0) {
        Thread.sleep(Duration.ofMillis(50));
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }
}
