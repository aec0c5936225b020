package kemudi.server.kinds.pod;

import java.time.Instant;
import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodCondition;

/// Reads and sets the conditions of a pod.
final class PodConditions {
  private PodConditions() {}

  static Optional<PodCondition> find(Pod pod, String type) {
    return pod.status().conditions().stream().filter(each -> each.type().equals(type)).findFirst();
  }

  static boolean isTrue(Pod pod, String type) {
    return find(pod, type).filter(each -> each.status().equals("True")).isPresent();
  }

  /// Whether all its containers have ended for good.
  static boolean hasEnded(Pod pod) {
    return pod.status().phase().equals("Succeeded") || pod.status().phase().equals("Failed");
  }

  /// Adds or replaces a condition. Its transition time moves only if its status does.
  static Pod set(Pod pod, PodCondition condition, Instant now) {
    PodCondition old = find(pod, condition.type()).orElse(null);
    PodCondition dated =
        condition.withLastTransitionTime(
            old != null && old.status().equals(condition.status())
                ? old.lastTransitionTime()
                : now);
    return pod.editStatus(
        status ->
            old == null
                ? status.addToConditions(dated)
                : status.editEachOfConditions(each -> each.equals(old) ? dated : each));
  }
}
