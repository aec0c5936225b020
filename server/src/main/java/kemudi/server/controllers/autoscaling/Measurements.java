package kemudi.server.controllers.autoscaling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.autoscaling.CrossVersionObjectReference;
import kemudi.model.api.autoscaling.MetricIdentifier;
import kemudi.model.api.autoscaling.MetricSpec;
import kemudi.model.api.autoscaling.ObjectMetricSource;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.value.Quantity;
import kemudi.model.value.Times;
import kemudi.model.view.Codec;

/// Reads metrics from the resource, custom and external metrics APIs.
record Measurements(Client client, Extensions extensions, ScaleTargets targets) {
  private static final ResourceType<AnyResource> POD_METRICS =
      ResourceType.dynamic("metrics.k8s.io", "v1beta1", "PodMetrics", "pods", true);
  private static final Pattern DURATION =
      Pattern.compile("(?:([0-9]{1,6})h)?(?:([0-9]{1,6})m)?(?:([0-9]{1,6}(?:\\.[0-9]+)?)s)?");

  Reading read(MetricSpec metric, String namespace, Selector pods) {
    try {
      return switch (metric.type()) {
        case "Resource" -> resource(metric.resourceOrEmpty().name(), "", namespace, pods);
        case "ContainerResource" ->
            resource(
                metric.containerResourceOrEmpty().name(),
                metric.containerResourceOrEmpty().container(),
                namespace,
                pods);
        case "Pods" -> ofPods(metric.podsOrEmpty().metric(), namespace, pods);
        case "Object" -> ofObject(metric.objectOrEmpty(), namespace);
        default -> external(metric.externalOrEmpty().metric(), namespace);
      };
    } catch (ApiException | MalformedException | IllegalArgumentException | DateTimeException e) {
      return new Reading.Failed("unable to fetch metrics: " + e.getMessage());
    }
  }

  /// Sums over each pod's containers, unless one is named.
  private Reading resource(String resource, String container, String namespace, Selector pods) {
    JsonObject list =
        extensions
            .get(
                POD_METRICS.group(),
                POD_METRICS.version(),
                path(namespace, "pods") + "?labelSelector=" + escaped(pods.toString()))
            .orElseGet(
                () ->
                    client.send(
                        Call.of(Verb.LIST, POD_METRICS, Query.in(namespace).withLabels(pods))));
    Map<String, Reading.Value> values = new HashMap<>();
    for (JsonObject pod : list.array("items").objects()) {
      List<JsonObject> usages =
          pod.array("containers").objects().stream()
              .filter(each -> container.isEmpty() || each.string("name").equals(container))
              .map(each -> each.object("usage"))
              .toList();
      if (!usages.isEmpty() && usages.stream().allMatch(usage -> usage.has(resource))) {
        values.put(
            pod.object("metadata").string("name"),
            new Reading.Value(
                usages.stream().mapToLong(usage -> millis(usage, resource)).sum(),
                Times.parse(pod.string("timestamp")).minus(duration(pod.string("window")))));
      }
    }
    return values.isEmpty() ? nothingFrom("resource") : new Reading.PerPod(values);
  }

  private Reading ofPods(MetricIdentifier metric, String namespace, Selector pods) {
    String target =
        path(namespace, "pods", "*", metric.name())
            + ("?labelSelector=" + escaped(pods.toString()))
            + ("&metricLabelSelector=" + selectorOf(metric));
    Map<String, Reading.Value> values = new HashMap<>();
    for (JsonObject item : custom(target)) {
      values.put(
          item.object("describedObject").string("name"),
          new Reading.Value(millis(item, "value"), Instant.MAX));
    }
    return values.isEmpty() ? nothingFrom("custom") : new Reading.PerPod(values);
  }

  /// A Namespace can only be the autoscaler's own, whatever name it is given.
  private Reading ofObject(ObjectMetricSource source, String namespace) {
    CrossVersionObjectReference object = source.describedObject();
    String name = source.metric().name();
    String path =
        object.kind().equals("Namespace")
            ? path(namespace, "metrics", name)
            : path(namespace, targets.typeOf(object).groupResource(), object.name(), name);
    List<JsonObject> items = custom(path + "?metricLabelSelector=" + selectorOf(source.metric()));
    return items.isEmpty()
        ? nothingFrom("custom")
        : new Reading.Total(millis(items.getFirst(), "value"));
  }

  private Reading external(MetricIdentifier metric, String namespace) {
    List<JsonObject> items =
        items(
            "external.metrics.k8s.io",
            List.of("v1beta1"),
            path(namespace, metric.name()) + "?labelSelector=" + selectorOf(metric));
    return items.isEmpty()
        ? nothingFrom("external")
        : new Reading.Total(items.stream().mapToLong(item -> millis(item, "value")).sum());
  }

  private List<JsonObject> custom(String target) {
    return items("custom.metrics.k8s.io", List.of("v1beta2", "v1beta1"), target);
  }

  private List<JsonObject> items(String group, List<String> versions, String target) {
    for (String version : versions) {
      Optional<JsonObject> list = extensions.get(group, version, target);
      if (list.isPresent()) {
        return list.get().array("items").objects();
      }
    }
    throw ApiException.unavailable(
        "no APIService serves " + group + "; install a metrics adapter that does", null);
  }

  private static Reading nothingFrom(String api) {
    return new Reading.Failed("no metrics returned from " + api + " metrics API");
  }

  private static long millis(JsonObject holder, String key) {
    return Codec.QUANTITY.getOr(holder, key, Quantity.ZERO).millis();
  }

  /// Reads such as `1m0.5s`. Anything under a second has another form, and counts as none.
  private static Duration duration(String text) {
    return !text.isEmpty() && DURATION.matcher(text).matches()
        ? Duration.parse("PT" + text)
        : Duration.ZERO;
  }

  private static String path(String namespace, String... rest) {
    return Stream.concat(Stream.of("namespaces", namespace), Stream.of(rest))
        .map(Measurements::escaped)
        .collect(Collectors.joining("/"));
  }

  private static String selectorOf(MetricIdentifier metric) {
    return escaped(Selector.of(metric.selectorOrEmpty()).toString());
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
