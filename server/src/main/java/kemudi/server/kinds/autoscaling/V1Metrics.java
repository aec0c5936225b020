package kemudi.server.kinds.autoscaling;

import java.util.Map;
import java.util.Optional;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// Converts one metric between `v2` and the flat form of `v1`'s annotations. A `side` is `target`
/// for a spec and `current` for a status: it names an object in `v2`, and begins field names in
/// `v1`.
final class V1Metrics {
  private V1Metrics() {}

  /// From each flat field of a source to its path in `v2`.
  private static Map<String, String> fields(Source source, String side) {
    return switch (source) {
      case OBJECT ->
          Map.of(
              "target",
              "describedObject",
              "metricName",
              "metric.name",
              "selector",
              "metric.selector",
              side + "Value",
              side + ".value",
              "averageValue",
              side + ".averageValue");
      case EXTERNAL ->
          Map.of(
              "metricName",
              "metric.name",
              "metricSelector",
              "metric.selector",
              side + "Value",
              side + ".value",
              side + "AverageValue",
              side + ".averageValue");
      case PODS ->
          Map.of(
              "metricName",
              "metric.name",
              "selector",
              "metric.selector",
              side + "AverageValue",
              side + ".averageValue");
      case RESOURCE, CONTAINER_RESOURCE ->
          Map.of(
              "name",
              "name",
              "container",
              "container",
              side + "AverageUtilization",
              side + ".averageUtilization",
              side + "AverageValue",
              side + ".averageValue");
    };
  }

  /// The amount that the flat form shows even where it is unset, if there is one.
  private static Optional<String> alwaysShown(Source source, String side) {
    boolean reading = side.equals("current");
    return switch (source) {
      case OBJECT -> Optional.of(side + "Value");
      case PODS -> Optional.of(side + "AverageValue");
      case EXTERNAL -> reading ? Optional.of("currentValue") : Optional.empty();
      case RESOURCE, CONTAINER_RESOURCE ->
          reading ? Optional.of("currentAverageValue") : Optional.empty();
    };
  }

  static JsonObject write(JsonObject metric, String side) {
    JsonObject result = metric;
    for (Source source : Source.in(metric)) {
      JsonObject flat =
          alwaysShown(source, side)
              .map(field -> JsonObject.of(field, "0"))
              .orElse(JsonObject.EMPTY);
      for (var field : fields(source, side).entrySet()) {
        Json value = metric.object(source.field).at(field.getValue().split("\\.", -1));
        flat = value == null ? flat : flat.with(field.getKey(), value);
      }
      result = result.with(source.field, flat);
    }
    return result;
  }

  /// Whatever is not a list of objects is returned as it is, for the schema to refuse.
  static Json readAll(Json metrics, String side) {
    return metrics instanceof JsonArray list
        ? list.map(item -> item instanceof JsonObject metric ? read(metric, side) : item)
        : metrics;
  }

  private static JsonObject read(JsonObject metric, String side) {
    JsonObject result = metric;
    for (Source source : Source.in(metric)) {
      JsonObject nested = JsonObject.EMPTY;
      for (var field : fields(source, side).entrySet()) {
        Json value = metric.object(source.field).get(field.getKey());
        String[] path = field.getValue().split("\\.", -1);
        nested =
            path.length == 1
                ? nested.with(path[0], value)
                : nested.edit(path[0], owner -> owner.with(path[1], value));
      }
      result =
          result.with(
              source.field, side.equals("target") ? nested.edit(side, V1Metrics::typed) : nested);
    }
    return result;
  }

  /// The flat form has no type for a target, so the amount that is set tells it.
  private static JsonObject typed(JsonObject target) {
    if (target.has("averageUtilization")) {
      return target.with("type", "Utilization");
    } else if (target.has("averageValue")) {
      return (target.string("value").equals("0") ? target.without("value") : target)
          .with("type", "AverageValue");
    }
    return target.with("type", "Value");
  }
}
