package kemudi.model.http;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// A page in Prometheus's text format, which wants all series of one name together.
public final class Exposition {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final Map<String, StringBuilder> families = new TreeMap<>();
  private final long millis;

  /// Each series says when it was read, since metrics-server drops one that does not.
  public Exposition(Instant at) {
    this.millis = at.toEpochMilli();
  }

  /// Adds series that share their labels.
  public final class Series {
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

    public Series with(String label, String value) {
      Map<String, String> more = new TreeMap<>(labels);
      more.put(label, value);
      return new Series(more);
    }

    /// A name that ends in `_total` is a counter's, and any other a gauge's.
    public void add(String name, long value) {
      add(name, Long.toString(value));
    }

    public void addSeconds(String name, long nanos) {
      add(name, seconds(nanos));
    }

    /// A histogram of times, given how many were within each bound.
    public void addTimes(
        String name, List<Duration> bounds, List<Long> within, long count, long nanos) {
      StringBuilder family = family(name, "histogram");
      for (int i = 0; i < bounds.size(); i++) {
        family.append(
            with("le", seconds(bounds.get(i).toNanos()))
                .line(name + "_bucket", within.get(i).toString()));
      }
      family
          .append(with("le", "+Inf").line(name + "_bucket", Long.toString(count)))
          .append(line(name + "_sum", seconds(nanos)))
          .append(line(name + "_count", Long.toString(count)));
    }

    private void add(String name, String value) {
      family(name, name.endsWith("_total") ? "counter" : "gauge").append(line(name, value));
    }

    private String line(String name, String value) {
      return name + text + " " + value + " " + millis + "\n";
    }
  }

  private StringBuilder family(String name, String type) {
    return families.computeIfAbsent(
        name, _ -> new StringBuilder("# TYPE " + name + " " + type + "\n"));
  }

  private static String seconds(long nanos) {
    return BigDecimal.valueOf(nanos, 9).stripTrailingZeros().toPlainString();
  }

  public Series unlabelled() {
    return new Series(Map.of());
  }

  private static String escaped(String value) {
    return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }

  public String text() {
    return String.join("", families.values());
  }
}
