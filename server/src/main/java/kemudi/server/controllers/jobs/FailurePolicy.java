package kemudi.server.controllers.jobs;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.batch.Job;
import kemudi.model.api.batch.PodFailurePolicyOnExitCodesRequirement;
import kemudi.model.api.batch.PodFailurePolicyRule;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.StatusConditions;

/// Finds the first rule of a Job's `podFailurePolicy` that matches a failed pod.
final class FailurePolicy {
  /// What the rule says to do, and why it matched.
  record Match(String action, String message) {}

  private FailurePolicy() {}

  static Optional<Match> match(Job job, Pod pod, String action) {
    List<PodFailurePolicyRule> rules = job.spec().podFailurePolicyOrEmpty().rules();
    for (int i = 0; i < rules.size(); i++) {
      PodFailurePolicyRule rule = rules.get(i);
      Optional<String> cause =
          byExitCode(rule.onExitCodesOrEmpty(), pod).or(() -> byCondition(rule, pod));
      if (cause.isPresent()) {
        return Optional.of(
                new Match(
                    rule.action(),
                    "%s matching %s rule at index %d".formatted(cause.get(), rule.action(), i)))
            .filter(match -> match.action().equals(action));
      }
    }
    return Optional.empty();
  }

  static boolean ignores(Job job, Pod pod) {
    return match(job, pod, "Ignore").isPresent();
  }

  private static Optional<String> byExitCode(
      PodFailurePolicyOnExitCodesRequirement wanted, Pod pod) {
    return JobPods.containers(pod)
        .filter(
            container ->
                !wanted.operator().isEmpty()
                    && wanted.containerNameOr(container.name()).equals(container.name()))
        .filter(
            container ->
                exitCode(container) != 0
                    && wanted.values().contains(exitCode(container))
                        == wanted.operator().equals("In"))
        .findFirst()
        .map(
            container ->
                "Container %s for pod %s failed with exit code %d"
                    .formatted(container.name(), pod.key(), exitCode(container)));
  }

  private static int exitCode(ContainerStatus container) {
    return container.state().terminatedOrEmpty().exitCode();
  }

  private static Optional<String> byCondition(PodFailurePolicyRule rule, Pod pod) {
    return rule.onPodConditions().stream()
        .filter(pattern -> StatusConditions.status(pod, pattern.type()).equals(pattern.status()))
        .findFirst()
        .map(pattern -> "Pod %s has condition %s".formatted(pod.key(), pattern.type()));
  }
}
