package kemudi.server.controllers.autoscaling;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.autoscaling.MetricStatus;
import kemudi.model.api.autoscaling.MetricValueStatus;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.autoscaling.ScalePlan.Rescale;
import kemudi.server.controllers.autoscaling.ScalePlan.Warning;

/// Decides the size of an autoscaler's target, and says why in the autoscaler's conditions.
final class ScalePlanner {
  static final String ABLE = "AbleToScale";
  static final String ACTIVE = "ScalingActive";
  static final String LIMITED = "ScalingLimited";

  /// What is known of the target's pods.
  sealed interface Evidence {
    /// `readings` has one for each of the autoscaler's metrics, in their order.
    record Measured(List<Pod> pods, List<Reading> readings) implements Evidence {}

    /// The target's selector cannot be used.
    record Unselectable(String reason, String message) implements Evidence {}
  }

  private record Proposal(int replicas, Metric metric) {}

  private final Scale scale;
  private final int current;
  private final Instant now;
  private final List<Warning> warnings = new ArrayList<>();
  private HorizontalPodAutoscaler scaler;
  private Past past;

  private ScalePlanner(HorizontalPodAutoscaler scaler, Scale scale, Past past, Instant now) {
    this.scale = scale;
    this.current = scale.spec().replicas();
    this.now = now;
    this.scaler =
        scaler.editStatus(
            status -> status.withCurrentReplicas(current).withCurrentMetrics(List.of()));
    // With no past, the present size counts as a recommendation, so a restart shrinks nothing.
    this.past = past.recommendations().isEmpty() ? past.recommending(current, now) : past;
  }

  static ScalePlan plan(
      HorizontalPodAutoscaler scaler, Scale scale, Evidence evidence, Past past, Instant now) {
    ScalePlanner planner = new ScalePlanner(scaler, scale, past, now);
    Optional<Rescale> size = planner.size(evidence);
    return new ScalePlan(
        planner.scaler.editStatus(
            status ->
                size.map(known -> status.withDesiredReplicas(known.replicas())).orElse(status)),
        size.filter(known -> known.replicas() != planner.current),
        List.copyOf(planner.warnings),
        planner.past);
  }

  /// Empty if it cannot be told.
  private Optional<Rescale> size(Evidence evidence) {
    int fewest = scaler.spec().minReplicasOr(1);
    int most = scaler.spec().maxReplicas();
    say(
        ABLE,
        true,
        "SucceededGetScale",
        "the HPA controller was able to get the target's current scale");
    if (current == 0) {
      say(
          ACTIVE,
          false,
          "ScalingDisabled",
          "scaling is disabled since the replica count of the target is zero");
      return Optional.of(new Rescale(0, ""));
    } else if (current > most) {
      return Optional.of(new Rescale(most, "Current number of replicas above Spec.MaxReplicas"));
    } else if (current < fewest) {
      return Optional.of(new Rescale(fewest, "Current number of replicas below Spec.MinReplicas"));
    }
    return proposal(evidence).map(this::paced);
  }

  private Optional<Proposal> proposal(Evidence evidence) {
    return switch (evidence) {
      case Evidence.Measured measured -> largestProposal(measured);
      case Evidence.Unselectable(String reason, String message) -> {
        warnings.add(new Warning(reason, message));
        yield inactive();
      }
    };
  }

  /// A metric that cannot be read might have asked for more, so without it nothing shrinks.
  private Optional<Proposal> largestProposal(Evidence.Measured measured) {
    List<Proposal> proposals = new ArrayList<>();
    List<MetricStatus> statuses = new ArrayList<>();
    for (int i = 0; i < measured.readings().size(); i++) {
      Metric metric = new Metric(scaler.spec().metrics().get(i));
      switch (new Demand(metric, scale, measured.pods(), now).of(measured.readings().get(i))) {
        case Demand.Wanted(int replicas, MetricValueStatus value) -> {
          proposals.add(new Proposal(replicas, metric));
          statuses.add(metric.status(value));
        }
        case Demand.Unknown(String why) -> {
          warnings.add(
              new Warning(
                  metric.failureReason(), "failed to get " + metric.description() + ": " + why));
          statuses.add(MetricStatus.EMPTY.withType("")); // kubectl pairs them up by position
        }
      }
    }
    scaler = scaler.editStatus(status -> status.withCurrentMetrics(statuses));
    return proposals.stream()
        .max(Comparator.comparingInt(Proposal::replicas))
        .filter(largest -> warnings.isEmpty() || largest.replicas() >= current)
        .or(this::inactive);
  }

  private Optional<Proposal> inactive() {
    Warning first = warnings.getFirst();
    say(
        ACTIVE,
        false,
        first.reason(),
        "the HPA was unable to compute the replica count: " + first.message());
    warnings.add(new Warning("FailedComputeMetricsReplicas", first.message()));
    return Optional.empty();
  }

  private Rescale paced(Proposal proposal) {
    int wanted = proposal.replicas();
    Pacing pacing = new Pacing(scaler.spec(), current, past, now);
    int stable = pacing.stabilized(wanted);
    Pacing.Limited size = pacing.limited(stable);
    past = past.recommending(wanted, now);
    if (stable == wanted) {
      say(ABLE, true, "ReadyForNewScale", "recommended size matches current size");
    } else if (stable > wanted) {
      say(
          ABLE,
          true,
          "ScaleDownStabilized",
          "recent recommendations were higher than current one, applying the highest recent recommendation");
    } else {
      say(
          ABLE,
          true,
          "ScaleUpStabilized",
          "recent recommendations were lower than current one, applying the lowest recent recommendation");
    }
    String metric = proposal.metric().description();
    say(
        ACTIVE,
        true,
        "ValidMetricFound",
        "the HPA was able to successfully calculate a replica count from " + metric);
    say(LIMITED, size.by() != Pacing.Limit.NONE, size.by().reason, size.by().message);
    return new Rescale(
        size.replicas(),
        size.replicas() > current ? metric + " above target" : "All metrics below target");
  }

  private void say(String type, boolean holds, String reason, String message) {
    scaler =
        StatusConditions.set(
            scaler, StatusConditions.of(type, holds ? "True" : "False", reason, message), now);
  }
}
