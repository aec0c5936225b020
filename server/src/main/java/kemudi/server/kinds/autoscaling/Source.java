package kemudi.server.kinds.autoscaling;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.json.JsonObject;

/// The types of metric. A metric's spec and its status each keep theirs under the same field.
enum Source {
  OBJECT("Object", "object"),
  EXTERNAL("External", "external"),
  PODS("Pods", "pods"),
  RESOURCE("Resource", "resource"),
  CONTAINER_RESOURCE("ContainerResource", "containerResource");

  final String type;
  final String field;

  Source(String type, String field) {
    this.type = type;
    this.field = field;
  }

  static Optional<Source> ofType(String type) {
    return Stream.of(values()).filter(source -> source.type.equals(type)).findFirst();
  }

  /// The sources that a metric fills in. A valid one has just that of its type.
  static List<Source> in(JsonObject metric) {
    return Stream.of(values()).filter(source -> metric.has(source.field)).toList();
  }

  boolean isResource() {
    return this == RESOURCE || this == CONTAINER_RESOURCE;
  }
}
