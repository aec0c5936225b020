package kemudi.server.structural;

import java.util.Map;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;

/// Fills in a schema's defaults, from the top down, so that a default gets the defaults within it.
public final class Defaulting {
  private Defaulting() {}

  /// Returns the very same value if nothing is missing from it.
  public static Json fill(Json value, @Nullable SchemaNode schema) {
    if (schema == null || !schema.hasDefaults()) {
      return value;
    }
    Json fallback = schema.json().get("default");
    boolean isUnset = value instanceof JsonNull && !schema.json().isTrue("nullable");
    Json given = isUnset && fallback != null ? fallback : value;
    return switch (given) {
      case JsonObject object ->
          withMissing(object, schema).map((key, field) -> fill(field, schema.member(key)));
      case JsonArray array -> array.map(item -> fill(item, schema.items()));
      default -> given;
    };
  }

  private static JsonObject withMissing(JsonObject object, SchemaNode schema) {
    JsonObject filled = object;
    for (Map.Entry<String, SchemaNode> property : schema.properties().entrySet()) {
      if (!filled.has(property.getKey())) {
        filled = filled.with(property.getKey(), property.getValue().json().get("default"));
      }
    }
    return filled;
  }
}
