package kemudi.codegen;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// Says how each field is written when it is unset or zero: see `presence.txt`.
record Presences(Map<String, String> exceptions) {
  static Presences load() {
    Map<String, String> exceptions = new HashMap<>();
    String section = "";
    for (List<String> line : Resources.table("presence.txt")) {
      String first = line.getFirst();
      if (first.startsWith("[")) {
        section = first.substring(1, first.length() - 1);
      }
      for (String field : line.subList(1, line.size())) {
        exceptions.put(first + "." + field, section);
      }
    }
    return new Presences(exceptions);
  }

  /// The name of a `kemudi.model.schema.Presence`.
  String of(Definition owner, String field) {
    return exceptions.getOrDefault(owner.shortName() + "." + field, guess(owner, field));
  }

  private static String guess(Definition owner, String field) {
    JsonNode property = owner.schema().get("properties").get(field);
    if (property.has("$ref")) {
      return property.has("default") ? "ALWAYS" : "OPTIONAL";
    }
    if (Set.of("array", "object").contains(property.path("type").asString(""))) {
      boolean required =
          owner.schema().path("required").valueStream().anyMatch(n -> n.asString().equals(field));
      return required ? "NULLABLE" : "OMIT_EMPTY";
    }
    return property.has("default") && isZero(property.get("default")) ? "ALWAYS" : "OMIT_EMPTY";
  }

  static boolean isZero(JsonNode value) {
    return Set.of("\"\"", "0", "false", "{}").contains(value.toString());
  }
}
