package kemudi.node.simulated;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Taint;
import kemudi.model.value.Quantity;

/// What a simulated node says of itself when it registers.
public record NodeShape(
    Map<String, String> labels, List<Taint> taints, Map<String, Quantity> capacity) {
  /// No labels or taints of its own, and room for 110 pods with 32 cores and 128 GiB.
  public static final NodeShape ROOMY =
      new NodeShape(
          Map.of(),
          List.of(),
          Map.of(
              "cpu",
              Quantity.of(32),
              "memory",
              Quantity.parse("128Gi"),
              "ephemeral-storage",
              Quantity.parse("1Ti"),
              "pods",
              Quantity.of(110)));

  public NodeShape withLabels(Map<String, String> given) {
    return new NodeShape(given, taints, capacity);
  }
}
