package kemudi.server.kinds.autoscaling;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.autoscaling.MetricSpec;
import kemudi.model.api.autoscaling.MetricStatus;
import kemudi.model.json.JsonObject;
import kemudi.server.rules.Column;

/// An autoscaler's metrics as its table shows them, such as `cpu: 12%/80%`.
final class Targets {
  private static final int SHOWN = 2;
  private static final String UNKNOWN = "<unknown>";

  private Targets() {}

  static String of(HorizontalPodAutoscaler scaler) {
    List<MetricSpec> metrics = scaler.spec().metrics();
    List<MetricStatus> readings = scaler.status().currentMetrics();
    String shown =
        IntStream.range(0, Math.min(metrics.size(), SHOWN))
            .mapToObj(
                i ->
                    metric(
                        metrics.get(i), i < readings.size() ? readings.get(i) : MetricStatus.EMPTY))
            .collect(joining(", "));
    return metrics.size() > SHOWN
        ? shown + " + " + (metrics.size() - SHOWN) + " more..."
        : Column.orNone(shown);
  }

  private static String metric(MetricSpec metric, MetricStatus reading) {
    return Source.ofType(metric.type())
        .map(
            source ->
                metric(
                    source,
                    metric.json().object(source.field),
                    reading.json().object(source.field).object("current")))
        .orElse("<unknown type>");
  }

  private static String metric(Source source, JsonObject spec, JsonObject current) {
    JsonObject target = spec.object("target");
    String name = source.isResource() ? spec.string("name") + ": " : "";
    if (target.has("averageValue")) {
      String mark = source == Source.OBJECT || source == Source.EXTERNAL ? " (avg)" : "";
      return name + amount(current, "averageValue") + "/" + amount(target, "averageValue") + mark;
    }
    return source.isResource()
        ? name + percent(current) + "/" + percent(target)
        : amount(current, "value") + "/" + amount(target, "value");
  }

  private static String amount(JsonObject values, String field) {
    return values.has(field) ? values.string(field) : UNKNOWN;
  }

  private static String percent(JsonObject values) {
    return values.has("averageUtilization") ? values.integer("averageUtilization") + "%" : UNKNOWN;
  }
}
