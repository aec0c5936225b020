package kemudi.model.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeCondition;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Taint;
import kemudi.model.api.core.Toleration;

/// Which taints a node's state calls for, and which of them a pod tolerates.
public final class Taints {
  public static final String NO_SCHEDULE = "NoSchedule";
  public static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";
  public static final String NO_EXECUTE = "NoExecute";

  public static final String NOT_READY = "node.kubernetes.io/not-ready";
  public static final String UNREACHABLE = "node.kubernetes.io/unreachable";
  public static final String UNSCHEDULABLE = "node.kubernetes.io/unschedulable";
  public static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";

  private static final Map<String, String> BY_CONDITION =
      Map.of(
          "MemoryPressure", "node.kubernetes.io/memory-pressure",
          "DiskPressure", "node.kubernetes.io/disk-pressure",
          "PIDPressure", "node.kubernetes.io/pid-pressure",
          "NetworkUnavailable", "node.kubernetes.io/network-unavailable");

  private Taints() {}

  public static Taint of(String key, String effect) {
    return Taint.EMPTY.withKey(key).withEffect(effect);
  }

  /// The `NoSchedule` taints that stand for a node's conditions and for its being cordoned.
  public static List<Taint> implied(Node node) {
    List<String> keys = new ArrayList<>();
    switch (StatusConditions.status(node, "Ready")) {
      case "True" -> {}
      case "Unknown" -> keys.add(UNREACHABLE);
      default -> keys.add(NOT_READY);
    }
    for (NodeCondition condition : node.status().conditions()) {
      String key = BY_CONDITION.get(condition.type());
      if (key != null && condition.status().equals("True")) {
        keys.add(key);
      }
    }
    if (node.spec().unschedulable()) {
      keys.add(UNSCHEDULABLE);
    }
    return keys.stream().distinct().map(key -> of(key, NO_SCHEDULE)).toList();
  }

  /// Whether a taint is one that [#implied] gives and takes.
  public static boolean isImplied(Taint taint) {
    return taint.effect().equals(NO_SCHEDULE)
        && (List.of(NOT_READY, UNREACHABLE, UNSCHEDULABLE).contains(taint.key())
            || BY_CONDITION.containsValue(taint.key()));
  }

  /// The first of the pod's tolerations that covers a taint.
  public static Optional<Toleration> toleration(PodSpec pod, Taint taint) {
    return pod.tolerations().stream().filter(toleration -> covers(toleration, taint)).findFirst();
  }

  /// The first taint that keeps a new pod off a node.
  public static Optional<Taint> firstBarring(PodSpec pod, List<Taint> taints) {
    return taints.stream()
        .filter(
            taint -> !taint.effect().equals(PREFER_NO_SCHEDULE) && toleration(pod, taint).isEmpty())
        .findFirst();
  }

  private static boolean covers(Toleration toleration, Taint taint) {
    return (toleration.effect().isEmpty() || toleration.effect().equals(taint.effect()))
        && (toleration.key().isEmpty() || toleration.key().equals(taint.key()))
        && (toleration.operator().equals("Exists") || toleration.value().equals(taint.value()));
  }
}
