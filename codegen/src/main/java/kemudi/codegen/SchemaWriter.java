package kemudi.codegen;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Writes the two schema resources: a small one that every start reads, and the OpenAPI definitions
/// with their descriptions, which are read only when a client asks for them.
final class SchemaWriter {
  private SchemaWriter() {}

  /// One line a type: its name, a space, and its fields as JSON.
  static String schema(Catalog catalog) {
    StringBuilder lines = new StringBuilder();
    for (Definition definition : catalog.definitions().values()) {
      ObjectNode type = Resources.JSON.createObjectNode();
      copy(definition.schema(), "x-kubernetes-map-type", type, "mapType");
      ObjectNode fields = type.putObject("fields");
      for (var entry : definition.schema().path("properties").properties()) {
        ObjectNode field = fields.putObject(entry.getKey());
        describe(entry.getValue(), field);
        field.put("presence", catalog.presences().of(definition, entry.getKey()));
        FieldNumbers.of(definition, entry.getKey()).forEach(field.putArray("numbers")::add);
        if (entry.getValue().has("default") && !Presences.isZero(entry.getValue().get("default"))) {
          copy(entry.getValue(), "default", field, "default");
        }
      }
      lines.append(definition.name()).append(' ').append(type).append('\n');
    }
    return lines.toString();
  }

  static String definitions(Catalog catalog) {
    ObjectNode all = Resources.JSON.createObjectNode();
    catalog.definitions().keySet().forEach(name -> include(catalog, name, all));
    return all.toString();
  }

  private static void include(Catalog catalog, String name, ObjectNode all) {
    if (all.has(name)) {
      return;
    }
    ObjectNode published = catalog.published().get(name);
    ObjectNode schema = published == null ? all.objectNode() : published.deepCopy();
    all.set(name, schema);
    for (JsonNode property : schema.path("properties")) {
      property.asObject().remove("x-number");
      for (JsonNode holder : property.findParents("$ref")) {
        include(catalog, Catalog.reference(holder), all);
      }
    }
  }

  private static void describe(JsonNode property, ObjectNode into) {
    switch (Shape.of(property)) {
      case Shape.Leaf leaf -> into.put("leaf", leaf.name());
      case Shape.Struct(String definition) -> into.put("struct", definition);
      case Shape.ListOf _ -> describe(property.get("items"), into.putObject("items"));
      case Shape.MapOf _ ->
          describe(property.get("additionalProperties"), into.putObject("values"));
    }
    copy(property, "x-kubernetes-list-type", into, "listType");
    copy(property, "x-kubernetes-list-map-keys", into, "listKeys");
    copy(property, "x-kubernetes-map-type", into, "mapType");
    copy(property, "x-kubernetes-patch-strategy", into, "patchStrategy");
    copy(property, "x-kubernetes-patch-merge-key", into, "patchKey");
  }

  private static void copy(JsonNode from, String name, ObjectNode to, String as) {
    if (from.has(name)) {
      to.set(as, from.get(name));
    }
  }
}
