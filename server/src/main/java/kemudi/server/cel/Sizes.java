package kemudi.server.cel;

import java.util.HashSet;
import java.util.Set;
import kemudi.model.json.JsonObject;

/// How large the values of a schema can be. What the schema leaves open, the size of a request
/// limits.
public final class Sizes {
  private static final long REQUEST_BYTES = 3 << 20;
  private static final int BYTES_PER_CHARACTER = 4;

  private Sizes() {}

  /// How many values of a schema fit into one request.
  public static long mostInRequest(JsonObject schema) {
    return REQUEST_BYTES / (smallestText(schema) + 1);
  }

  static long largest(JsonObject schema) {
    long room = REQUEST_BYTES - 2;
    return switch (schema.string("type")) {
      case "array" ->
          schema.has("maxItems")
              ? Math.max(0, schema.integer("maxItems"))
              : room / (smallestText(schema.object("items")) + 1);
      case "object" -> {
        if (!(schema.get("additionalProperties") instanceof JsonObject values)) {
          yield 0;
        }
        yield schema.has("maxProperties")
            ? Math.max(0, schema.integer("maxProperties"))
            : room / (smallestText(values) + 6);
      }
      case "string", "" -> longestString(schema, room);
      default -> 1;
    };
  }

  private static long longestString(JsonObject schema, long room) {
    if (Set.of("duration", "date", "date-time").contains(schema.string("format"))) {
      return 32;
    }
    return schema.has("maxLength")
        ? Math.clamp(schema.integer("maxLength"), 0, Integer.MAX_VALUE) * (long) BYTES_PER_CHARACTER
        : schema.array("enum").strings().stream().mapToLong(String::length).max().orElse(room);
  }

  /// The length of the shortest JSON that the schema allows.
  private static long smallestText(JsonObject schema) {
    return switch (schema.string("type")) {
      case "boolean" -> 4;
      case "array" -> 2;
      case "string" ->
          switch (schema.string("format")) {
            case "duration" -> 3;
            case "date" -> 12;
            case "date-time" -> 21;
            default -> 2;
          };
      case "object" -> {
        long length = 2;
        for (String name : new HashSet<>(schema.array("required").strings())) {
          if (schema.at("properties", name) instanceof JsonObject field && !field.has("default")) {
            length += name.length() + smallestText(field) + 4;
          }
        }
        yield length;
      }
      default -> 1;
    };
  }
}
