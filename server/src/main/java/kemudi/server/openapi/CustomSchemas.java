package kemudi.server.openapi;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// Turns the schema in a CustomResourceDefinition into the one that is published.
///
/// @param commonFields the schemas of `apiVersion`, `kind` and `metadata`
record CustomSchemas(Dialect dialect, JsonObject commonFields) {
  static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

  private static final Set<String> NOT_IN_V2 =
      Set.of("allOf", "anyOf", "oneOf", "not", "nullable", "default");

  JsonObject publish(JsonObject root) {
    if (dialect == Dialect.V2 && root.isTrue(KEEPS_UNKNOWN)) {
      return JsonObject.of("type", "object");
    }
    return withCommonFields(translate(root));
  }

  private JsonObject translate(JsonObject source) {
    JsonObject schema =
        Subschemas.map(dialect == Dialect.V2 ? loosened(source) : source, this::translate);
    if (dialect == Dialect.V3
        && schema.isTrue("x-kubernetes-int-or-string")
        && !schema.has("anyOf")
        && !schema.has("allOf")) {
      return schema.with(
          "anyOf", JsonArray.of(JsonObject.of("type", "integer"), JsonObject.of("type", "string")));
    }
    boolean typed = schema.string("type").equals("object");
    if (typed && schema.isTrue("x-kubernetes-embedded-resource")) {
      Stream<String> required =
          Stream.concat(
              schema.array("required").strings().stream(), Stream.of("kind", "apiVersion"));
      return withCommonFields(schema)
          .with("required", JsonArray.ofStrings(required.distinct().toList()));
    }
    return schema;
  }

  private JsonObject withCommonFields(JsonObject schema) {
    JsonObject.Builder properties = new JsonObject.Builder();
    schema.object("properties").forEach(properties::put);
    commonFields.forEach(properties::put);
    return schema.with("properties", properties.build());
  }

  /// Clients validate against version 2, which cannot say "or null" nor "and any other field". So
  /// it must say less, or they would refuse what the server accepts.
  private static JsonObject loosened(JsonObject source) {
    JsonObject schema = source.map((keyword, value) -> NOT_IN_V2.contains(keyword) ? null : value);
    if (source.isTrue("nullable")
        || source.isTrue(KEEPS_UNKNOWN)
        || (source.string("type").equals("array") && !source.has("items"))) {
      return schema.without("type").without("items").without("properties");
    }
    List<String> required =
        source.array("required").strings().stream()
            .filter(name -> !source.object("properties").object(name).isTrue("nullable"))
            .filter(name -> !source.object("properties").object(name).has("default"))
            .toList();
    return schema.with("required", required.isEmpty() ? null : JsonArray.ofStrings(required));
  }
}
