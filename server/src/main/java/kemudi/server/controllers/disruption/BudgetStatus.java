package kemudi.server.controllers.disruption;

import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.core.Pod;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.control.Next;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// The status that a budget's pods call for.
final class BudgetStatus {
  /// An evicted pod that is not being deleted after this long was never going to be.
  private static final Duration EVICTION_TIMEOUT = Duration.ofMinutes(2);

  private static final String ALLOWED = "DisruptionAllowed";

  private BudgetStatus() {}

  /// Whether the budget is a share of what the pods' controllers want, not a plain number of pods.
  static boolean needsScale(PodDisruptionBudget budget) {
    return budget.spec().maxUnavailable() != null
        || budget.spec().minAvailable() instanceof IntOrString.Text;
  }

  static PodDisruptionBudget of(
      PodDisruptionBudget budget, List<Pod> pods, int expected, Instant now) {
    IntOrString most = budget.spec().maxUnavailable();
    int desired =
        most != null
            ? Math.max(0, expected - most.scaled(expected, RoundingMode.UP))
            : budget.spec().minAvailableOr(IntOrString.of(0)).scaled(expected, RoundingMode.UP);
    Set<String> staying =
        pods.stream().filter(pod -> !pod.isDeleting()).map(Pod::name).collect(Collectors.toSet());
    Map<String, Instant> evicted = new HashMap<>(budget.status().disruptedPods());
    evicted
        .entrySet()
        .removeIf(
            entry ->
                !staying.contains(entry.getKey())
                    || !now.isBefore(entry.getValue().plus(EVICTION_TIMEOUT)));
    int healthy =
        (int)
            pods.stream()
                .filter(
                    pod ->
                        !pod.isDeleting()
                            && PodFacts.isReady(pod)
                            && !evicted.containsKey(pod.name()))
                .count();
    int allowed = expected <= 0 ? 0 : Math.max(0, healthy - desired);
    PodDisruptionBudget counted =
        budget.editStatus(
            status ->
                status
                    .withObservedGeneration(budget.metadata().generation())
                    .withExpectedPods(expected)
                    .withDesiredHealthy(desired)
                    .withCurrentHealthy(healthy)
                    .withDisruptedPods(evicted));
    return allowing(counted, allowed, allowed > 0 ? "SufficientPods" : "InsufficientPods", "", now);
  }

  /// A budget that cannot be worked out allows nothing.
  static PodDisruptionBudget failed(PodDisruptionBudget budget, String why, Instant now) {
    return allowing(budget, 0, "SyncFailed", why, now);
  }

  static Next next(PodDisruptionBudget budget, Instant now) {
    return new Next(
        budget.status().disruptedPods().values().stream()
            .min(Comparator.naturalOrder())
            .map(time -> Duration.between(now, time.plus(EVICTION_TIMEOUT))));
  }

  private static PodDisruptionBudget allowing(
      PodDisruptionBudget budget, int allowed, String reason, String message, Instant now) {
    return StatusConditions.set(
            budget,
            StatusConditions.of(ALLOWED, allowed > 0 ? "True" : "False", reason, message),
            now)
        .editStatus(
            status ->
                status
                    .withDisruptionsAllowed(allowed)
                    .editEachOfConditions(
                        each ->
                            each.type().equals(ALLOWED)
                                ? each.withObservedGeneration(status.observedGeneration())
                                : each));
  }
}
