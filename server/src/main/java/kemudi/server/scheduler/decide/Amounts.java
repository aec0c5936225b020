package kemudi.server.scheduler.decide;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import kemudi.model.value.Quantity;

/// Amounts of resources by name: CPU in thousandths, all others in whole units.
public record Amounts(Map<String, Long> byName) {
  static final String CPU = "cpu";
  static final String MEMORY = "memory";

  static Amounts of(Map<String, Quantity> quantities) {
    Map<String, Long> byName = new TreeMap<>();
    quantities.forEach(
        (name, amount) ->
            byName.put(name, name.equals(CPU) ? amount.millis() : amount.longValue()));
    return new Amounts(byName);
  }

  /// The sum, which stops at the largest long instead of wrapping around.
  static Amounts sum(Stream<Amounts> parts) {
    Map<String, Long> total = new TreeMap<>();
    parts.forEach(
        part ->
            part.byName.forEach(
                (name, amount) ->
                    total.merge(name, amount, (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b)));
    return new Amounts(total);
  }

  long get(String name) {
    return byName.getOrDefault(name, 0L);
  }
}
