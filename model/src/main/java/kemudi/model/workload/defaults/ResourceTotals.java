package kemudi.model.workload.defaults;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.Quantity;

/// Adds up what the containers of a pod ask for.
public final class ResourceTotals {
  private ResourceTotals() {}

  /// The most that is requested at any one time: init containers run one by one, each beside the
  /// sidecars that started before it, and then all the others run together.
  public static Map<String, Quantity> requests(PodSpec spec) {
    return peak(spec, ResourceRequirements::requests);
  }

  public static Map<String, Quantity> limits(PodSpec spec) {
    return peak(spec, ResourceRequirements::limits);
  }

  public static boolean isHugePages(String name) {
    return name.startsWith("hugepages-");
  }

  /// Whether a pod may ask for this resource as a whole, in `spec.resources`.
  public static boolean isPodLevel(String name) {
    return name.equals("cpu") || name.equals("memory") || isHugePages(name);
  }

  private static Map<String, Quantity> peak(
      PodSpec spec, Function<ResourceRequirements, Map<String, Quantity>> side) {
    Map<String, Quantity> running = new TreeMap<>();
    Map<String, Quantity> peak = new TreeMap<>();
    for (Container container : spec.initContainers()) {
      Map<String, Quantity> during =
          "Always".equals(container.restartPolicy()) ? running : new TreeMap<>(running);
      side.apply(container.resources())
          .forEach((name, amount) -> during.merge(name, amount, Quantity::plus));
      during.forEach((name, amount) -> peak.merge(name, amount, Quantity::max));
    }
    for (Container container : spec.containers()) {
      side.apply(container.resources())
          .forEach((name, amount) -> running.merge(name, amount, Quantity::plus));
    }
    peak.forEach((name, amount) -> running.merge(name, amount, Quantity::max));
    return running;
  }
}
