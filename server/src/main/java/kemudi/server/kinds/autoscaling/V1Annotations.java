package kemudi.server.kinds.autoscaling;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.api.autoscaling.HPAScalingRules;
import kemudi.model.api.autoscaling.HorizontalPodAutoscalerBehavior;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// Writes the JSON in `v1`'s annotations letter for letter as upstream does, so that a tool which
/// compares an object with its manifest sees no difference.
final class V1Annotations {
  private static final List<String> FIELD_ORDER =
      List.of(
          "type",
          "object",
          "pods",
          "resource",
          "containerResource",
          "external",
          "status",
          "lastTransitionTime",
          "reason",
          "message",
          "target",
          "kind",
          "name",
          "apiVersion",
          "metricName",
          "metricSelector",
          "targetValue",
          "currentValue",
          "targetAverageUtilization",
          "currentAverageUtilization",
          "targetAverageValue",
          "currentAverageValue",
          "selector",
          "averageValue",
          "container",
          "matchLabels",
          "matchExpressions",
          "key",
          "operator",
          "values");

  private V1Annotations() {}

  static String text(Json value) {
    return switch (value) {
      case JsonArray list ->
          list.items().stream().map(V1Annotations::text).collect(joining(",", "[", "]"));
      case JsonObject object ->
          object.keys().stream()
              .sorted(Comparator.comparingInt(FIELD_ORDER::indexOf))
              .map(
                  key ->
                      Json.of(key)
                          + ":"
                          + (key.equals("matchLabels")
                              ? object.object(key)
                              : text(requireNonNull(object.get(key)))))
              .collect(joining(",", "{", "}"));
      default -> value.toString();
    };
  }

  /// Here upstream's field names begin with capitals, and unset fields are null.
  static String behaviorText(HorizontalPodAutoscalerBehavior behavior) {
    return "{\"ScaleUp\":%s,\"ScaleDown\":%s}"
        .formatted(rules(behavior.scaleUpOrEmpty()), rules(behavior.scaleDownOrEmpty()));
  }

  private static String rules(HPAScalingRules rules) {
    String policies =
        rules.policies().stream()
            .map(
                each ->
                    "{\"Type\":"
                        + Json.of(each.type())
                        + ",\"Value\":"
                        + each.value()
                        + ",\"PeriodSeconds\":"
                        + each.periodSeconds()
                        + "}")
            .collect(joining(","));
    return "{\"StabilizationWindowSeconds\":%s,\"SelectPolicy\":%s,\"Policies\":[%s],\"Tolerance\":null}"
        .formatted(rules.stabilizationWindowSeconds(), rules.json().get("selectPolicy"), policies);
  }

  /// Gives a behavior the field names of `v2`.
  static Json behavior(Json value) {
    return switch (value) {
      case JsonArray list -> list.map(V1Annotations::behavior);
      case JsonObject object -> {
        Map<String, Json> fields = new HashMap<>();
        object.forEach(
            (key, child) ->
                fields.put(
                    key.isEmpty() ? key : Character.toLowerCase(key.charAt(0)) + key.substring(1),
                    behavior(child)));
        yield JsonObject.from(fields);
      }
      default -> value;
    };
  }
}
