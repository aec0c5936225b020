package kemudi.server.controllers.autoscaling;

import java.time.Instant;
import java.util.stream.LongStream;
import kemudi.model.api.autoscaling.HPAScalingPolicy;
import kemudi.model.api.autoscaling.HPAScalingRules;
import kemudi.model.api.autoscaling.HorizontalPodAutoscalerSpec;

/// Holds a recommendation back: first by what was recommended lately, then by how fast and how far
/// the autoscaler may go.
record Pacing(HorizontalPodAutoscalerSpec spec, int current, Past past, Instant now) {
  private static final int USUAL_DOWN_WINDOW_SECONDS = 300;

  /// What kept a size from being the one wanted, as condition `ScalingLimited` says it.
  enum Limit {
    NONE("DesiredWithinRange", "the desired count is within the acceptable range"),
    FEWEST("TooFewReplicas", "the desired replica count is less than the minimum replica count"),
    MOST("TooManyReplicas", "the desired replica count is more than the maximum replica count"),
    GROWTH(
        "ScaleUpLimit",
        "the desired replica count is increasing faster than the maximum scale rate"),
    SHRINKAGE(
        "ScaleDownLimit",
        "the desired replica count is decreasing faster than the maximum scale rate");

    final String reason;
    final String message;

    Limit(String reason, String message) {
      this.reason = reason;
      this.message = message;
    }
  }

  record Limited(int replicas, Limit by) {}

  int stabilized(int wanted) {
    int highest =
        past.recommendedWithin(down().stabilizationWindowSecondsOr(USUAL_DOWN_WINDOW_SECONDS), now)
            .reduce(wanted, Math::max);
    int lowest =
        past.recommendedWithin(up().stabilizationWindowSecondsOr(0), now).reduce(wanted, Math::min);
    return spec.behavior() == null ? highest : Math.clamp(current, lowest, highest);
  }

  Limited limited(int wanted) {
    boolean usual = spec.behavior() == null;
    int fewest = spec.minReplicasOr(1);
    long ceiling = usual ? Math.max(2L * current, 4) : current + step(up(), 1);
    long floor = usual ? 0 : current - step(down(), -1);
    if (wanted > Math.min(ceiling, spec.maxReplicas())) {
      return ceiling < spec.maxReplicas()
          ? new Limited((int) ceiling, Limit.GROWTH)
          : new Limited(spec.maxReplicas(), Limit.MOST);
    }
    if (wanted < Math.max(floor, fewest)) {
      return floor > fewest
          ? new Limited((int) floor, Limit.SHRINKAGE)
          : new Limited(fewest, Limit.FEWEST);
    }
    return new Limited(wanted, Limit.NONE);
  }

  /// How many replicas the rules let come (`direction` 1) or go (-1) now.
  private long step(HPAScalingRules rules, int direction) {
    LongStream steps = rules.policies().stream().mapToLong(policy -> step(policy, direction));
    return switch (rules.selectPolicyOr("Max")) {
      case "Disabled" -> 0;
      case "Min" -> steps.min().orElse(0);
      default -> steps.max().orElse(0);
    };
  }

  /// A policy counts from the size at the start of its period.
  private long step(HPAScalingPolicy policy, int direction) {
    long change = past.changeWithin(policy.periodSeconds(), now);
    long allowed =
        policy.type().equals("Pods")
            ? policy.value()
            : Math.ceilDiv((current - change) * policy.value(), 100);
    return Math.max(0, allowed - direction * change);
  }

  private HPAScalingRules up() {
    return spec.behaviorOrEmpty().scaleUpOrEmpty();
  }

  private HPAScalingRules down() {
    return spec.behaviorOrEmpty().scaleDownOrEmpty();
  }
}
