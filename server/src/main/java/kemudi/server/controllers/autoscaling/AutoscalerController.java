package kemudi.server.controllers.autoscaling;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.model.workload.StatusConditions;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.autoscaling.ScalePlanner.Evidence;
import kemudi.server.controllers.garbage.ServedKinds;
import kemudi.server.controllers.ownership.LabelIndex;

/// Looks at each HorizontalPodAutoscaler when its spec changes, and then at a steady pace.
public final class AutoscalerController implements Component {
  static final Duration PERIOD = Duration.ofSeconds(15);

  /// Enough that a few slow adapters hold up no other autoscaler.
  private static final int WORKERS = 8;

  private final Timers timers;
  private final Informer<HorizontalPodAutoscaler> scalers;
  private final Informer<Pod> pods;
  private final LabelIndex<Pod> byLabel;
  private final ScaleTargets targets;
  private final Measurements measurements;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;
  private final Client client;
  private final Map<ObjectKey, Memory> memories = new ConcurrentHashMap<>();

  private record Memory(String uid, Past past) {}

  public AutoscalerController(ServerContext context, ServedKinds kinds, Extensions extensions) {
    client = context.client();
    timers = context.timers();
    scalers = context.informers().of(HorizontalPodAutoscaler.TYPE);
    pods = context.informers().of(Pod.TYPE);
    byLabel = new LabelIndex<>(pods);
    targets = new ScaleTargets(client, kinds);
    measurements = new Measurements(client, extensions, targets);
    queue = new WorkQueue<>("autoscalers", timers);
    events = new EventRecorder(client, timers, "horizontal-pod-autoscaler", "");
  }

  @Override
  public void start() {
    scalers.onEvent(
        (before, after) -> {
          // Not for a status: each pass writes new figures, and would call for the next at once.
          if (before == null || after == null || !before.spec().equals(after.spec())) {
            queue.add(Objects.requireNonNull(before == null ? after : before).key());
          }
        });
    List.of(scalers, pods).forEach(Informer::awaitSynced);
    queue.serve(WORKERS, this::reconcile);
  }

  private Next reconcile(ObjectKey key) {
    Optional<HorizontalPodAutoscaler> scaler = scalers.find(key).filter(each -> !each.isDeleting());
    if (scaler.isEmpty()) {
      memories.remove(key);
      return Next.DONE;
    }
    HorizontalPodAutoscaler after = pass(scaler.get());
    if (!after.equals(scaler.get())) {
      scalers.awaitSeen(client.updateStatus(after));
    }
    return Next.after(PERIOD);
  }

  /// Returns the autoscaler with its new status.
  private HorizontalPodAutoscaler pass(HorizontalPodAutoscaler scaler) {
    Scale scale;
    try {
      scale = targets.read(scaler);
    } catch (ApiException e) {
      events.warning(scaler.reference(), "FailedGetScale", e.getMessage());
      return able(
          scaler,
          "False",
          "FailedGetScale",
          "the HPA controller was unable to get the target's current scale: " + e.getMessage());
    }
    Evidence evidence = evidence(scaler, scale);
    Memory memory = memories.get(scaler.key());
    Past past = memory != null && memory.uid().equals(scaler.uid()) ? memory.past() : Past.NONE;
    ScalePlan plan = ScalePlanner.plan(scaler, scale, evidence, past, timers.instant());
    remember(scaler, plan.past());
    plan.warnings()
        .forEach(each -> events.warning(scaler.reference(), each.reason(), each.message()));
    return plan.rescale().map(rescale -> apply(plan, rescale, scale)).orElse(plan.scaler());
  }

  private HorizontalPodAutoscaler apply(ScalePlan plan, ScalePlan.Rescale rescale, Scale scale) {
    HorizontalPodAutoscaler scaler = plan.scaler();
    String change = "New size: " + rescale.replicas() + "; reason: " + rescale.why();
    try {
      targets.resize(scaler, scale, rescale.replicas());
    } catch (ApiException e) {
      if (e.isConflict()) {
        throw e; // the target changed while the metrics were read, and the queue tries again
      }
      events.warning(scaler.reference(), "FailedRescale", change + "; error: " + e.getMessage());
      return able(
          scaler,
          "False",
          "FailedUpdateScale",
          "the HPA controller was unable to update the target scale: " + e.getMessage());
    }
    Instant now = timers.instant();
    remember(scaler, plan.past().changedBy(rescale.replicas() - scale.spec().replicas(), now));
    events.normal(scaler.reference(), "SuccessfulRescale", change);
    return able(
            scaler,
            "True",
            "SucceededRescale",
            "the HPA controller was able to update the target scale to " + rescale.replicas())
        .editStatus(status -> status.withLastScaleTime(now));
  }

  private Evidence evidence(HorizontalPodAutoscaler scaler, Scale scale) {
    Optional<Selector> selector = selectorOf(scale);
    if (selector.isEmpty()) {
      return new Evidence.Unselectable(
          "InvalidSelector",
          "the HPA target's scale is missing a selector, or has a malformed one");
    }
    List<Pod> selected = byLabel.selectedBy(scaler.namespace(), selector.get());
    List<String> rivals =
        scalers.list(scaler.namespace()).stream()
            .filter(other -> !other.name().equals(scaler.name()) && selectsAny(other, selected))
            .map(HorizontalPodAutoscaler::name)
            .sorted()
            .toList();
    if (!rivals.isEmpty()) {
      return new Evidence.Unselectable(
          "AmbiguousSelector",
          "pods by selector %s are controlled by multiple HPAs: this one and %s"
              .formatted(selector.get(), String.join(", ", rivals)));
    }
    return new Evidence.Measured(
        selected,
        scaler.spec().metrics().stream()
            .map(metric -> measurements.read(metric, scaler.namespace(), selector.get()))
            .toList());
  }

  private boolean selectsAny(HorizontalPodAutoscaler other, List<Pod> some) {
    try {
      return selectorOf(targets.read(other))
          .filter(selector -> some.stream().map(Pod::labels).anyMatch(selector::matches))
          .isPresent();
    } catch (ApiException _) {
      return false; // its own pass says what is wrong
    }
  }

  private static Optional<Selector> selectorOf(Scale scale) {
    try {
      return Optional.of(Selector.parse(scale.status().selector()))
          .filter(selector -> !selector.selectsEverything());
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private void remember(HorizontalPodAutoscaler scaler, Past past) {
    memories.put(scaler.key(), new Memory(scaler.uid(), past));
  }

  private HorizontalPodAutoscaler able(
      HorizontalPodAutoscaler scaler, String status, String reason, String message) {
    return StatusConditions.set(
        scaler, StatusConditions.of(ScalePlanner.ABLE, status, reason, message), timers.instant());
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
