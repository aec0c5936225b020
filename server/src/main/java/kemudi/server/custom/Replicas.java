package kemudi.server.custom;

import java.util.List;
import kemudi.model.api.apiextensions.CustomResourceSubresourceScale;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.object.AnyResource;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The places in a custom resource that its `scale` subresource reads and writes.
record Replicas(CustomResourceSubresourceScale paths) {
  Scale scaleOf(AnyResource object) {
    JsonObject json = object.json();
    JsonObject status = JsonObject.of("replicas", count(json, paths.statusReplicasPath()));
    if (find(json, paths.labelSelectorPathOr("")) instanceof JsonString selector) {
      status = status.with("selector", selector);
    }
    return new Scale(
        Scale.TYPE
            .empty()
            .json()
            .with("spec", JsonObject.of("replicas", count(json, paths.specReplicasPath())))
            .with("status", status));
  }

  AnyResource withReplicas(AnyResource object, int replicas) {
    return object
        .resourceType()
        .view(with(object.json(), keys(paths.specReplicasPath()), Json.of(replicas)));
  }

  void validate(JsonObject object, FieldErrors errors) {
    for (String path : List.of(paths.specReplicasPath(), paths.statusReplicasPath())) {
      Json value = find(object, path);
      if (value instanceof JsonNumber number && number.isWhole()) {
        errors
            .at(path)
            .require(number.longValue() >= 0, number, "should be a non-negative integer");
        errors
            .at(path)
            .require(
                number.longValue() <= Integer.MAX_VALUE,
                number,
                "should be less than or equal to " + Integer.MAX_VALUE);
      } else if (value != null) {
        errors.at(path).invalid(value, "should be an integer");
      }
    }
    String path = paths.labelSelectorPathOr("");
    Json selector = find(object, path);
    errors
        .at(path)
        .require(
            selector == null || selector instanceof JsonString, selector, "should be a string");
  }

  private static Json count(JsonObject object, String path) {
    return find(object, path) instanceof JsonNumber number ? number : Json.of(0);
  }

  private static @Nullable Json find(JsonObject object, String path) {
    return path.isEmpty() ? null : object.at(keys(path).toArray(String[]::new));
  }

  private static List<String> keys(String path) {
    return List.of(path.substring(1).split("\\.", -1));
  }

  private static JsonObject with(JsonObject object, List<String> keys, Json value) {
    return keys.size() == 1
        ? object.with(keys.getFirst(), value)
        : object.edit(keys.getFirst(), inner -> with(inner, keys.subList(1, keys.size()), value));
  }
}
