package kemudi.model.json;

import org.jspecify.annotations.Nullable;

/// A JSON value. `toString` gives its compact JSON text.
public sealed interface Json
    permits JsonObject, JsonArray, JsonString, JsonNumber, JsonBoolean, JsonNull {
  /// How deep a document may nest. Readers refuse more, so code may recurse over any tree.
  int MAX_DEPTH = 200;

  static JsonString of(String value) {
    return new JsonString(value);
  }

  static JsonNumber of(long value) {
    return new JsonNumber(value);
  }

  static JsonBoolean of(boolean value) {
    return value ? JsonBoolean.TRUE : JsonBoolean.FALSE;
  }

  /// The value under a path of object keys, or null if any step is missing.
  default @Nullable Json at(String... path) {
    Json value = this;
    for (String key : path) {
      value = value instanceof JsonObject object ? object.get(key) : null;
    }
    return value;
  }

  /// `object`, `array`, `string`, `number`, `bool` or `null`, for messages.
  default String typeName() {
    return switch (this) {
      case JsonObject _ -> "object";
      case JsonArray _ -> "array";
      case JsonString _ -> "string";
      case JsonNumber _ -> "number";
      case JsonBoolean _ -> "bool";
      case JsonNull _ -> "null";
    };
  }
}
