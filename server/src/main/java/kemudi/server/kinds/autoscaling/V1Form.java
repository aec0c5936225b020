package kemudi.server.kinds.autoscaling;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.autoscaling.MetricSpec;
import kemudi.model.api.autoscaling.MetricStatus;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import org.jspecify.annotations.Nullable;

/// Converts an autoscaler to and from `v1`, which has fields for CPU utilization alone. All else
/// rides in annotations, so that an old client which reads an object and writes it back loses
/// nothing.
final class V1Form {
  private static final String METRICS = "autoscaling.alpha.kubernetes.io/metrics";
  private static final String BEHAVIOR = "autoscaling.alpha.kubernetes.io/behavior";
  private static final String READINGS = "autoscaling.alpha.kubernetes.io/current-metrics";
  private static final String CONDITIONS = "autoscaling.alpha.kubernetes.io/conditions";
  private static final String WANTED_CPU = "targetCPUUtilizationPercentage";
  private static final String CURRENT_CPU = "currentCPUUtilizationPercentage";

  private V1Form() {}

  static MetricSpec cpu(int percent) {
    return MetricSpec.EMPTY
        .withType("Resource")
        .editResource(
            resource ->
                resource
                    .withName("cpu")
                    .editTarget(
                        target -> target.withType("Utilization").withAverageUtilization(percent)));
  }

  static HorizontalPodAutoscaler withoutAnnotations(HorizontalPodAutoscaler scaler) {
    return scaler.editMetadata(
        metadata ->
            metadata
                .removeFromAnnotations(METRICS)
                .removeFromAnnotations(BEHAVIOR)
                .removeFromAnnotations(READINGS)
                .removeFromAnnotations(CONDITIONS));
  }

  static kemudi.model.api.autoscalingv1.HorizontalPodAutoscaler write(
      HorizontalPodAutoscaler scaler) {
    var type = kemudi.model.api.autoscalingv1.HorizontalPodAutoscaler.TYPE;
    Map<String, String> annotations =
        new TreeMap<>(withoutAnnotations(scaler).metadata().annotations());
    BiConsumer<String, List<JsonObject>> annotate =
        (key, items) -> {
          if (!items.isEmpty()) {
            annotations.put(key, V1Annotations.text(JsonArray.from(items, item -> item)));
          }
        };
    List<JsonObject> metrics = scaler.spec().json().array("metrics").objects();
    List<JsonObject> readings = scaler.status().json().array("currentMetrics").objects();
    annotate.accept(
        METRICS,
        metrics.stream()
            .filter(each -> cpuPercent(each, "target") == null)
            .map(each -> V1Metrics.write(each, "target"))
            .toList());
    annotate.accept(
        READINGS, readings.stream().map(each -> V1Metrics.write(each, "current")).toList());
    annotate.accept(CONDITIONS, scaler.status().json().array("conditions").objects());
    if (scaler.spec().behavior() != null) {
      annotations.put(BEHAVIOR, V1Annotations.behaviorText(scaler.spec().behaviorOrEmpty()));
    }
    JsonObject converted =
        scaler
            .json()
            .with("apiVersion", type.apiVersion())
            .edit(
                "spec",
                spec ->
                    spec.without("metrics")
                        .without("behavior")
                        .with(WANTED_CPU, firstCpuPercent(metrics, "target")))
            .edit(
                "status",
                status ->
                    status
                        .without("currentMetrics")
                        .without("conditions")
                        .with("currentReplicas", status.integer("currentReplicas"))
                        .with("desiredReplicas", status.integer("desiredReplicas"))
                        .with(CURRENT_CPU, firstCpuPercent(readings.reversed(), "current")));
    return type.view(converted).editMetadata(metadata -> metadata.withAnnotations(annotations));
  }

  private static @Nullable Json firstCpuPercent(List<JsonObject> metrics, String side) {
    return metrics.stream()
        .flatMap(each -> Stream.ofNullable(cpuPercent(each, side)))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Json cpuPercent(JsonObject metric, String side) {
    return metric.string("type").equals("Resource")
            && metric.object("resource").string("name").equals("cpu")
        ? metric.at("resource", side, "averageUtilization")
        : null;
  }

  /// An annotation that cannot be read is dropped.
  static HorizontalPodAutoscaler read(kemudi.model.api.autoscalingv1.HorizontalPodAutoscaler old) {
    Map<String, String> annotations = old.metadata().annotations();
    HorizontalPodAutoscaler scaler =
        normalized(
            old.json()
                .with("apiVersion", HorizontalPodAutoscaler.TYPE.apiVersion())
                .edit("spec", spec -> spec.without(WANTED_CPU))
                .edit("status", status -> status.without(CURRENT_CPU)));
    Integer current = old.status().currentCPUUtilizationPercentage();
    if (current != null) {
      scaler =
          scaler.editStatus(
              status ->
                  status.addToCurrentMetrics(
                      MetricStatus.EMPTY
                          .withType("Resource")
                          .editResource(
                              resource ->
                                  resource
                                      .withName("cpu")
                                      .editCurrent(
                                          value -> value.withAverageUtilization(current)))));
    }
    scaler =
        restored(
            scaler,
            "spec",
            "metrics",
            annotations.get(METRICS),
            json -> V1Metrics.readAll(json, "target"));
    scaler =
        restored(scaler, "spec", "behavior", annotations.get(BEHAVIOR), V1Annotations::behavior);
    scaler =
        restored(
            scaler,
            "status",
            "currentMetrics",
            annotations.get(READINGS),
            json -> V1Metrics.readAll(json, "current"));
    scaler = restored(scaler, "status", "conditions", annotations.get(CONDITIONS), json -> json);
    Integer wanted = old.spec().targetCPUUtilizationPercentage();
    return withoutAnnotations(
        wanted == null ? scaler : scaler.editSpec(spec -> spec.addToMetrics(cpu(wanted))));
  }

  private static HorizontalPodAutoscaler restored(
      HorizontalPodAutoscaler scaler,
      String part,
      String field,
      @Nullable String text,
      UnaryOperator<Json> convert) {
    if (text == null) {
      return scaler;
    }
    try {
      Json value = convert.apply(JsonReader.read(text));
      return normalized(scaler.json().edit(part, owner -> owner.with(field, value)));
    } catch (MalformedException _) {
      return scaler;
    }
  }

  private static HorizontalPodAutoscaler normalized(JsonObject json) {
    var type = HorizontalPodAutoscaler.TYPE;
    return type.view(Normalizer.normalize(json, BuiltInSchemas.named(type.definition()), _ -> {}));
  }
}
