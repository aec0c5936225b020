package kemudi.server.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.schema.Schema;

/// The annotation in which client-side `kubectl apply` keeps what it last sent. Honouring it lets a
/// user move to server-side apply without conflicts, and keeping it current lets them move back.
final class LastApplied {
  static final String MANAGER = "kubectl";

  private static final String ANNOTATION = "kubectl.kubernetes.io/last-applied-configuration";
  private static final int MAX_ANNOTATION_BYTES = 256 << 10;

  private LastApplied() {}

  /// The fields that are still as the last client-side apply left them.
  static FieldSet untouched(JsonObject live, Schema.Struct type, String apiVersion) {
    JsonObject applied;
    try {
      applied = JsonReader.readObject(annotations(live).string(ANNOTATION));
    } catch (MalformedException _) {
      return FieldSet.NONE;
    }
    if (!applied.string("apiVersion").equals(apiVersion)
        || !TypeCheck.errors(applied, type).isEmpty()) {
      return FieldSet.NONE;
    }
    return Parts.stated(applied, type).minus(Changes.between(applied, live, type).all());
  }

  /// Records `config` in an object that has the annotation, or drops it if it would not fit.
  static JsonObject refresh(JsonObject object, JsonObject config) {
    JsonObject annotations = annotations(object);
    if (annotations.string(ANNOTATION).isEmpty()) {
      return object;
    }
    JsonObject recorded =
        annotations(config).has(ANNOTATION)
            ? withAnnotations(config, annotations(config).without(ANNOTATION))
            : config;
    JsonObject updated = annotations.with(ANNOTATION, Steps.text(recorded) + "\n");
    long bytes =
        updated.keys().stream()
            .mapToLong(key -> (key + updated.string(key)).getBytes(UTF_8).length)
            .sum();
    return withAnnotations(
        object, bytes > MAX_ANNOTATION_BYTES ? annotations.without(ANNOTATION) : updated);
  }

  private static JsonObject annotations(JsonObject object) {
    return object.object("metadata").object("annotations");
  }

  private static JsonObject withAnnotations(JsonObject object, JsonObject annotations) {
    return object.edit("metadata", metadata -> metadata.with("annotations", annotations));
  }
}
