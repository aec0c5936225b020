package kemudi.server.controllers.replicas;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.PodFacts;

/// Which pods go first when there are too many: those whose loss costs least.
public final class DeletionOrder {
  private static final String COST = "controller.kubernetes.io/pod-deletion-cost";
  private static final List<String> PHASES = List.of("Unknown", "Running");

  private DeletionOrder() {}

  /// Sorts pods, the first to delete first. `related` are all pods of the same application, which
  /// should stay spread over the nodes.
  public static List<Pod> sort(List<Pod> pods, List<Pod> related, Instant now) {
    Map<String, Integer> crowding = new HashMap<>();
    related.forEach(pod -> crowding.merge(pod.spec().nodeName(), 1, Integer::sum));
    return pods.stream()
        .sorted(
            Comparator.comparing((Pod pod) -> !pod.spec().nodeName().isEmpty())
                .thenComparingInt(pod -> PHASES.indexOf(pod.status().phase()))
                .thenComparing(PodFacts::isReady)
                .thenComparingInt(DeletionOrder::cost)
                .thenComparingInt(pod -> -crowding.getOrDefault(pod.spec().nodeName(), 0))
                .thenComparingInt(pod -> roughAge(PodFacts.readySince(pod).orElse(now), now))
                .thenComparingInt(pod -> -restarts(pod))
                .thenComparingInt(pod -> roughAge(pod.metadata().creationTimestampOr(now), now))
                .thenComparing(Pod::uid))
        .toList();
  }

  private static int cost(Pod pod) {
    try {
      return Integer.parseInt(pod.annotations().getOrDefault(COST, "0"));
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  private static int restarts(Pod pod) {
    return pod.status().containerStatuses().stream()
        .mapToInt(ContainerStatus::restartCount)
        .max()
        .orElse(0);
  }

  /// Ages count in powers of two, so that among pods of much the same age other things decide.
  private static int roughAge(Instant since, Instant now) {
    return Long.SIZE
        - Long.numberOfLeadingZeros(Math.max(0, Duration.between(since, now).toSeconds()));
  }
}
