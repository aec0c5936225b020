package kemudi.server.apply;

import static java.util.stream.Collectors.joining;

import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Presence;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// The steps of a path as `FieldsV1` spells them: `f:name` for a field, `k:{"name":"web"}` for the
/// item of a list with those keys, and `v:"value"` for the item of a set.
final class Steps {
  private static final String FIELD = "f:";
  private static final String LOCAL_REFERENCE = "io.k8s.api.core.v1.LocalObjectReference";

  private Steps() {}

  static String field(String name) {
    return FIELD + name;
  }

  static boolean isField(String step) {
    return step.startsWith(FIELD);
  }

  static String fieldName(String step) {
    return step.substring(FIELD.length());
  }

  static String item(Schema.ListOf list, Json item) {
    return list.type() == Schema.ListType.SET ? "v:" + text(item) : "k:" + text(keys(list, item));
  }

  /// The fields that identify an item. One that is left out counts as its default, so a port
  /// without a protocol is the same item as that port with `TCP`.
  static JsonObject keys(Schema.ListOf list, Json item) {
    JsonObject keys = JsonObject.EMPTY;
    for (String key : list.keys()) {
      Json value = item.at(key);
      keys =
          keys.with(
              key,
              value == null || isUnset(value, list.items(), key)
                  ? defaultOf(list.items(), key)
                  : value);
    }
    return keys;
  }

  /// Whether a value that was given is stored as its field's default, as `protocol: ""` is. Under
  /// its own spelling the item would never be found again, and each apply would add another.
  private static boolean isUnset(Json value, Schema item, String key) {
    Schema.Field field = item instanceof Schema.Struct struct ? struct.field(key) : null;
    return field != null
        && field.defaultValue() != null
        && (value == JsonNull.NULL
            || (field.presence() == Presence.OMIT_EMPTY && value.equals(Json.of(""))));
  }

  private static @Nullable Json defaultOf(Schema item, String key) {
    Schema.Field field = item instanceof Schema.Struct struct ? struct.field(key) : null;
    if (field == null) {
      return null;
    }
    if (field.defaultValue() != null) {
      return field.defaultValue();
    }
    // A reference's name is left out when it is empty, yet has "" as its default.
    if (field.presence() != Presence.ALWAYS
        && !item.equals(BuiltInSchemas.named(LOCAL_REFERENCE))) {
      return null;
    }
    return field.schema() == Schema.Scalar.STRING ? Json.of("") : Json.of(0);
  }

  /// The one spelling of a step that a client wrote, or a [MalformedException].
  static String canonical(String step) {
    if (isField(step)) {
      return step;
    }
    if (!step.startsWith("k:") && !step.startsWith("v:") && !step.startsWith("i:")) {
      throw new MalformedException("not a step of a field path: " + step);
    }
    return step.substring(0, 2) + text(JsonReader.read(step.substring(2)));
  }

  /// A step as messages show it: `.name`, `[name="web"]` or `[="value"]`.
  static String describe(String step) {
    if (isField(step)) {
      return "." + fieldName(step);
    }
    Json value = JsonReader.read(step.substring(2));
    if (step.startsWith("k:") && value instanceof JsonObject keys) {
      return keys.keys().stream()
          .map(key -> key + "=" + keys.get(key))
          .collect(joining(",", "[", "]"));
    }
    return (step.startsWith("v:") ? "[=" : "[") + value + "]";
  }

  /// JSON as Go writes it: all keys sorted, and the characters that HTML minds escaped.
  static String text(Json value) {
    // Inside an array, an object's kind and apiVersion are not moved to the front.
    String wrapped = JsonWriter.text(JsonArray.of(value));
    return wrapped
        .substring(1, wrapped.length() - 1)
        .replace("<", "\\u003c")
        .replace(">", "\\u003e")
        .replace("&", "\\u0026");
  }
}
