package kemudi.server.openapi;

import java.util.function.UnaryOperator;
import kemudi.model.json.JsonObject;

/// Reaches the schemas that are nested in a schema.
final class Subschemas {
  private Subschemas() {}

  /// Changes each schema that describes a field, an item or a map's values, but not those below.
  static JsonObject map(JsonObject schema, UnaryOperator<JsonObject> change) {
    return schema.map(
        (keyword, value) -> {
          if (!(value instanceof JsonObject inner)) {
            return value;
          }
          return switch (keyword) {
            case "properties" -> inner.map((name, _) -> change.apply(inner.object(name)));
            case "items", "additionalProperties" -> change.apply(inner);
            default -> value;
          };
        });
  }
}
