package kemudi.server.kinds.pod;

import java.util.List;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.Quantity;
import kemudi.server.kinds.pod.spec.Containers;

/// Tells a pod's quality of service from the CPU and memory that it asks for.
final class QosClass {
  private QosClass() {}

  static String of(PodSpec spec) {
    List<ResourceRequirements> all =
        spec.resources() != null
            ? List.of(spec.resourcesOrEmpty())
            : Containers.lasting(spec).stream().map(Container::resources).toList();
    boolean asks = false;
    boolean guaranteed = true;
    for (String resource : List.of("cpu", "memory")) {
      Quantity requested = Quantity.ZERO;
      Quantity allowed = Quantity.ZERO;
      for (ResourceRequirements each : all) {
        Quantity limit = each.limits().getOrDefault(resource, Quantity.ZERO).max(Quantity.ZERO);
        requested =
            requested.plus(
                each.requests().getOrDefault(resource, Quantity.ZERO).max(Quantity.ZERO));
        allowed = allowed.plus(limit);
        guaranteed &= limit.signum() > 0;
      }
      asks |= requested.signum() > 0 || allowed.signum() > 0;
      guaranteed &= requested.compareTo(allowed) == 0;
    }
    return !asks ? "BestEffort" : guaranteed ? "Guaranteed" : "Burstable";
  }
}
