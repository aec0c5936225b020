package kemudi.server.controllers.ownership;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Next;
import kemudi.model.workload.PodFacts;

/// Tells, at one moment, which pods have been ready for an owner's `minReadySeconds`.
public record Readiness(int minimumSeconds, Instant now) {
  public boolean isAvailable(Pod pod) {
    return remaining(pod).filter(wait -> !wait.isPositive()).isPresent();
  }

  /// When the next pod turns available, which no event announces.
  public Next next(List<Pod> pods) {
    return new Next(
        pods.stream()
            .flatMap(pod -> remaining(pod).stream())
            .filter(Duration::isPositive)
            .min(Comparator.naturalOrder()));
  }

  /// With no minimum, a node whose clock is ahead delays nothing.
  private Optional<Duration> remaining(Pod pod) {
    return PodFacts.readySince(pod)
        .map(
            since ->
                minimumSeconds == 0
                    ? Duration.ZERO
                    : Duration.between(now, since.plusSeconds(minimumSeconds)));
  }
}
