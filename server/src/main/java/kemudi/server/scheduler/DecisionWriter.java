package kemudi.server.scheduler;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.Binding;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Timers;
import kemudi.model.workload.StatusConditions;
import kemudi.server.scheduler.decide.Decision;

/// Writes decisions to the API, many at a time, while the scheduler goes on deciding. Of those
/// about one pod, the latest counts.
final class DecisionWriter implements AutoCloseable {
  private static final String SCHEDULED = "PodScheduled";
  private static final int ATTEMPTS = 5;

  private final Client client;
  private final Timers timers;
  private final Consumer<Pod> bindingFailed;
  private final Map<String, Ledger.Outcome> unwritten = new ConcurrentHashMap<>();
  private final WorkQueue<String> queue;
  private final EventRecorder events;

  DecisionWriter(Client client, Timers timers, Consumer<Pod> bindingFailed) {
    this.client = client;
    this.timers = timers;
    this.bindingFailed = bindingFailed;
    queue = new WorkQueue<>("scheduler's writer", timers);
    events = new EventRecorder(client, timers, Scheduler.NAME, "");
    queue.serve(32, this::write);
  }

  void submit(Ledger.Outcome outcome) {
    unwritten.put(outcome.pod().uid(), outcome);
    queue.add(outcome.pod().uid());
  }

  private Next write(String uid) {
    Ledger.Outcome outcome = unwritten.get(uid);
    if (outcome != null) {
      switch (outcome.decision()) {
        case Decision.Bind(String node) -> bind(outcome.pod(), node);
        case Decision.Provide provide -> provide(outcome.pod(), provide);
        case Decision.Wait wait -> {
          explain(outcome.pod(), "Unschedulable", wait.message(), wait.nominatedNode());
          wait.victims().forEach(victim -> preempt(victim, outcome.pod(), wait.nominatedNode()));
        }
      }
      unwritten.remove(uid, outcome);
    }
    return Next.DONE;
  }

  private void bind(Pod pod, String node) {
    Binding binding =
        Binding.TYPE
            .named(pod.key())
            .editMetadata(metadata -> metadata.withUid(pod.uid()))
            .withTarget(ObjectReference.EMPTY.withKind("Node").withName(node));
    try {
      client.create(Pod.TYPE, pod.key(), "binding", binding);
      events.normal(
          pod.reference(), "Scheduled", "Successfully assigned " + pod.key() + " to " + node);
    } catch (ApiException e) {
      unwritten.remove(
          pod.uid()); // The room is given up, so this decision must not be tried again.
      bindingFailed.accept(pod);
      explain(pod, "SchedulerError", "Binding rejected: " + e.getMessage(), "");
    }
  }

  /// A write that loses a race needs no retry: the change that won brings a new decision.
  private void provide(Pod pod, Decision.Provide provide) {
    try {
      provide.reserve().forEach(client::update);
      provide.provision().forEach(client::update);
    } catch (ApiException e) {
      if (e.isConflict() || e.isNotFound()) {
        return;
      }
      throw e;
    }
    if (!provide.provision().isEmpty()) {
      events.normal(
          pod.reference(),
          "WaitingForVolumes",
          "Waiting for its claims to get volumes on " + provide.node());
    }
  }

  /// Writes only what is news, so that a pod which waits for days costs nothing.
  private void explain(Pod pod, String reason, String message, String nominatedNode) {
    Condition why = StatusConditions.of(SCHEDULED, "False", reason, message);
    boolean news =
        editStatus(
            pod,
            live ->
                live.spec().nodeName().isEmpty()
                    ? StatusConditions.set(live, why, timers.instant())
                        .editStatus(status -> status.withNominatedNodeName(nominatedNode))
                    : live);
    if (news) {
      events.warning(pod.reference(), "FailedScheduling", message);
    }
  }

  private void preempt(Pod victim, Pod pod, String node) {
    Condition why =
        StatusConditions.of(
            "DisruptionTarget",
            "True",
            "PreemptionByScheduler",
            Scheduler.NAME + ": preempting to accommodate a higher priority pod");
    boolean news =
        editStatus(
            victim,
            live -> live.isDeleting() ? live : StatusConditions.set(live, why, timers.instant()));
    live(victim).ifPresent(client::delete);
    if (news) {
      events.normal(
          victim.reference(), "Preempted", "Preempted by pod " + pod.uid() + " on node " + node);
    }
  }

  /// Returns whether the pod is still there and the change made a difference.
  private boolean editStatus(Pod pod, UnaryOperator<Pod> change) {
    for (int attempt = 1; ; attempt++) {
      try {
        Optional<Pod> live = live(pod);
        Optional<Pod> changed = live.map(change).filter(after -> !after.equals(live.get()));
        changed.ifPresent(client::updateStatus);
        return changed.isPresent();
      } catch (ApiException e) {
        if (attempt == ATTEMPTS || !(e.isConflict() || e.isNotFound())) {
          throw e;
        }
      }
    }
  }

  private Optional<Pod> live(Pod pod) {
    return client.find(Pod.TYPE, pod.key()).filter(live -> live.uid().equals(pod.uid()));
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
