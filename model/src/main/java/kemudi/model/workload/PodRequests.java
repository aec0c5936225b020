package kemudi.model.workload;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.value.Quantity;

/// What a pod needs its node to set aside.
public final class PodRequests {
  private PodRequests() {}

  /// The most that its containers ask for at any one time, or what the pod asks for as a whole,
  /// plus the runtime's overhead. Init containers run one by one, beside the sidecars before them.
  public static Map<String, Quantity> of(Pod pod) {
    Map<String, Quantity> running = new TreeMap<>();
    Map<String, Quantity> starting = new TreeMap<>();
    for (Container container : pod.spec().initContainers()) {
      Map<String, Quantity> step = PodFacts.isSidecar(container) ? running : new TreeMap<>(running);
      add(step, held(container, pod.status().initContainerStatuses()));
      raise(starting, step);
    }
    for (Container container : pod.spec().containers()) {
      add(running, held(container, pod.status().containerStatuses()));
    }
    raise(running, starting);
    running.putAll(pod.spec().resourcesOrEmpty().requests());
    add(running, pod.spec().overhead());
    return running;
  }

  /// During a resize a container may still hold more than it now asks for.
  private static Map<String, Quantity> held(Container container, List<ContainerStatus> statuses) {
    Map<String, Quantity> held = new TreeMap<>(container.resources().requests());
    for (ContainerStatus status : statuses) {
      if (status.name().equals(container.name())) {
        raise(held, status.resourcesOrEmpty().requests());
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
}
