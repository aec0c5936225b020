package kemudi.node.usage;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// A page in Prometheus's text format, which wants all series of one name together.
final class Exposition {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final Map<String, StringBuilder> families = new TreeMap<>();
  private final long millis;

  /// Each series says when it was read, since metrics-server drops one that does not.
  Exposition(Instant at) {
    this.millis = at.toEpochMilli();
  }

  /// Adds series that share their labels.
  final class Series {
    private final Map<String, String> labels;
    private final String text;

    private Series(Map<String, String> labels) {
      this.labels = labels;
      this.text =
          labels.isEmpty()
              ? ""
              : labels.entrySet().stream()
                  .map(label -> label.getKey() + "=\"" + escaped(label.getValue()) + "\"")
                  .collect(Collectors.joining(",", "{", "}"));
    }

    Series with(String label, String value) {
      Map<String, String> more = new TreeMap<>(labels);
      more.put(label, value);
      return new Series(more);
    }

    /// A name that ends in `_total` is a counter's, and any other a gauge's.
    void add(String name, long value) {
      add(name, Long.toString(value));
    }

    void addSeconds(String name, long nanos) {
      add(name, BigDecimal.valueOf(nanos, 9).stripTrailingZeros().toPlainString());
    }

    private void add(String name, String value) {
      String type = name.endsWith("_total") ? "counter" : "gauge";
      families
          .computeIfAbsent(name, _ -> new StringBuilder("# TYPE " + name + " " + type + "\n"))
          .append(name + text + " " + value + " " + millis + "\n");
    }
  }

  Series unlabelled() {
    return new Series(Map.of());
  }

  private static String escaped(String value) {
    return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }

  String text() {
    return String.join("", families.values());
  }
}
