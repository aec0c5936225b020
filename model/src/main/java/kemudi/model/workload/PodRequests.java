package kemudi.model.workload;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.Quantity;

/// What a pod needs its node to set aside.
public final class PodRequests {
  private PodRequests() {}

  /// The most that its containers ask for at any one time, or what the pod asks for as a whole,
  /// plus the runtime's overhead. Init containers run one by one, beside the sidecars before them.
  public static Map<String, Quantity> of(Pod pod) {
    Map<String, Quantity> total = total(pod, ResourceRequirements::requests);
    add(total, pod.spec().overhead());
    return total;
  }

  /// The same sum of limits. Overhead adds only to a limit that there is.
  public static Map<String, Quantity> limitsOf(Pod pod) {
    Map<String, Quantity> total = total(pod, ResourceRequirements::limits);
    pod.spec()
        .overhead()
        .forEach((name, extra) -> total.computeIfPresent(name, (_, limit) -> limit.plus(extra)));
    return total;
  }

  private static Map<String, Quantity> total(
      Pod pod, Function<ResourceRequirements, Map<String, Quantity>> side) {
    Map<String, Quantity> running = new TreeMap<>();
    Map<String, Quantity> starting = new TreeMap<>();
    for (Container container : pod.spec().initContainers()) {
      Map<String, Quantity> step = PodFacts.isSidecar(container) ? running : new TreeMap<>(running);
      add(step, held(pod, container, pod.status().initContainerStatuses(), side));
      raise(starting, step);
    }
    for (Container container : pod.spec().containers()) {
      add(running, held(pod, container, pod.status().containerStatuses(), side));
    }
    raise(running, starting);
    running.putAll(side.apply(pod.spec().resourcesOrEmpty()));
    return running;
  }

  /// During a resize a container may still hold more than it now asks for, and it never gets what
  /// its node has found infeasible.
  private static Map<String, Quantity> held(
      Pod pod,
      Container container,
      List<ContainerStatus> statuses,
      Function<ResourceRequirements, Map<String, Quantity>> side) {
    Map<String, Quantity> held = new TreeMap<>(side.apply(container.resources()));
    for (ContainerStatus status : statuses) {
      if (status.name().equals(container.name())) {
        if (status.resources() != null && isInfeasible(pod)) {
          held.clear();
        }
        raise(held, side.apply(status.resourcesOrEmpty()));
      }
    }
    return held;
  }

  private static void add(Map<String, Quantity> total, Map<String, Quantity> more) {
    more.forEach((name, amount) -> total.merge(name, amount, Quantity::plus));
  }

  private static void raise(Map<String, Quantity> peak, Map<String, Quantity> other) {
    other.forEach((name, amount) -> peak.merge(name, amount, Quantity::max));
  }

  private static boolean isInfeasible(Pod pod) {
    return pod.status().conditions().stream()
        .anyMatch(
            each -> each.type().equals("PodResizePending") && each.reason().equals("Infeasible"));
  }
}
