package kemudi.server.structural;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.json.Json;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Presence;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// Tells server-side apply how the values of a structural schema merge.
public final class MergeSchemas {
  private MergeSchemas() {}

  public static Schema.Struct of(String name, SchemaNode root) {
    return struct(name, root, root.json().isTrue(SchemaNode.KEEPS_UNKNOWN));
  }

  /// As upstream has it, unknown fields may be applied anywhere below a place that keeps them.
  private static Schema of(@Nullable SchemaNode node, boolean isKept) {
    if (node == null) {
      return Schema.Any.DEDUCED;
    }
    boolean keeps = isKept || node.json().isTrue(SchemaNode.KEEPS_UNKNOWN);
    return switch (node.type()) {
      case "string" -> Schema.Scalar.STRING;
      case "boolean" -> Schema.Scalar.BOOLEAN;
      case "integer" -> Schema.Scalar.INT64;
      case "number" -> Schema.Scalar.DOUBLE;
      case "array" ->
          new Schema.ListOf(
              of(node.items(), keeps),
              listType(node),
              node.json().array(SchemaNode.LIST_KEYS).strings(),
              false,
              "");
      case "object" ->
          node.properties().isEmpty() && !node.isResource()
              ? new Schema.MapOf(of(node.others(), keeps), isAtomic(node))
              : struct("object", node, keeps);
      default -> Schema.Any.DEDUCED;
    };
  }

  private static Schema.ListType listType(SchemaNode node) {
    return switch (node.json().string(SchemaNode.LIST_TYPE)) {
      case "map" -> Schema.ListType.MAP;
      case "set" -> Schema.ListType.SET;
      default -> Schema.ListType.ATOMIC;
    };
  }

  private static boolean isAtomic(SchemaNode node) {
    return node.json().string(SchemaNode.MAP_TYPE).equals("atomic");
  }

  private static Schema.Struct struct(String name, SchemaNode node, boolean keeps) {
    boolean isOpen = keeps || node.json().has("additionalProperties");
    return new Schema.Struct(
        name, isAtomic(node), isOpen ? Schema.Any.DEDUCED : null, () -> fields(node, keeps));
  }

  private static List<Schema.Field> fields(SchemaNode node, boolean keeps) {
    List<Schema.Field> fields = new ArrayList<>();
    node.properties()
        .forEach(
            (name, property) ->
                fields.add(field(name, of(property, keeps), property.json().get("default"))));
    if (node.isResource()) {
      fields.add(field("apiVersion", Schema.Scalar.STRING, null));
      fields.add(field("kind", Schema.Scalar.STRING, null));
      fields.add(field("metadata", BuiltInSchemas.named(BuiltInSchemas.OBJECT_META), null));
    }
    return fields;
  }

  private static Schema.Field field(String name, Schema schema, @Nullable Json fallback) {
    return new Schema.Field(name, schema, Presence.OPTIONAL, fallback, List.of());
  }
}
