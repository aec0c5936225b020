package kemudi.server.kinds.apiextensions;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.structural.SchemaNode;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks that a schema is structural: each place has one type, and combinations only narrow
/// values.
final class StructureChecks {
  private static final JsonArray INTEGER_OR_STRING =
      JsonArray.of(JsonObject.of("type", "integer"), JsonObject.of("type", "string"));
  private static final List<String> NOT_IN_BRANCHES =
      List.of(
          "type",
          "additionalProperties",
          "default",
          "title",
          "description",
          "nullable",
          SchemaNode.KEEPS_UNKNOWN,
          SchemaNode.EMBEDDED,
          SchemaNode.INT_OR_STRING,
          SchemaNode.LIST_KEYS,
          SchemaNode.LIST_TYPE,
          SchemaNode.MAP_TYPE,
          SchemaNode.RULES);
  private static final String IF_EMBEDDED = " if x-kubernetes-embedded-resource is true";

  private StructureChecks() {}

  static void check(SchemaNode root, FieldErrors errors) {
    errors
        .at("type")
        .require(
            root.type().isEmpty() || root.type().equals("object"),
            root.type(),
            "must be object at the root");
    JsonObject metadata = root.json().object("properties").object("metadata");
    if (!metadata.without("type").without("default").without("properties").isEmpty()
        || !metadata.object("properties").without("name").without("generateName").isEmpty()) {
      errors
          .at("properties")
          .key("metadata")
          .forbidden(
              "must not specify anything other than name and generateName, but metadata is implicitly specified");
    }
    place(root, "at the root", errors);
    SchemaChecks.eachBranch(
        root.json(), errors, (branch, at) -> declared(branch, at, root, errors));
  }

  private static void place(SchemaNode node, String where, FieldErrors errors) {
    JsonObject schema = node.json();
    if (node.type().equals("array") && !schema.has("items")) {
      errors.at("items").required("must be specified");
    }
    boolean isEither = schema.isTrue(SchemaNode.INT_OR_STRING);
    boolean keeps = schema.isTrue(SchemaNode.KEEPS_UNKNOWN);
    for (String keyword : List.of(SchemaNode.KEEPS_UNKNOWN, SchemaNode.EMBEDDED)) {
      errors
          .at(keyword)
          .require(
              !isEither || !schema.isTrue(keyword),
              true,
              "must be false if x-kubernetes-int-or-string is true");
    }
    if (schema.isTrue(SchemaNode.EMBEDDED)) {
      MergeChecks.requireValue(schema, "type", "object", IF_EMBEDDED, errors);
      if (!keeps && node.properties().isEmpty()) {
        errors
            .at("properties")
            .required(
                "must not be empty"
                    + IF_EMBEDDED
                    + " without x-kubernetes-preserve-unknown-fields");
      }
    } else if (node.type().isEmpty() && !isEither && !keeps) {
      errors.at("type").required("must not be empty " + where);
    }
    if (node.isResource()) {
      resource(node, errors);
    }
    SchemaChecks.eachBranch(withoutEither(schema), errors, StructureChecks::branch);
    SchemaChecks.eachChild(
        node,
        errors,
        (child, at) ->
            place(
                child,
                node.items() == null ? "for specified object fields" : "for specified array items",
                at));
  }

  private static void resource(SchemaNode node, FieldErrors errors) {
    if (node.json().has("additionalProperties")) {
      errors.at("additionalProperties").forbidden("must not be used at the root or" + IF_EMBEDDED);
    }
    for (String name : List.of("apiVersion", "kind", "metadata")) {
      SchemaNode property = node.properties().get(name);
      String type = name.equals("metadata") ? "object" : "string";
      if (property != null) {
        errors
            .at("properties")
            .key(name)
            .at("type")
            .require(property.type().equals(type), property.type(), "must be " + type);
      }
    }
  }

  /// Leaves out the one combination that may name types: integer or string, alone or first in
  /// `allOf`.
  private static JsonObject withoutEither(JsonObject schema) {
    List<Json> all = new ArrayList<>(schema.array("allOf").items());
    if (!all.isEmpty()
        && all.getFirst() instanceof JsonObject first
        && INTEGER_OR_STRING.equals(first.get("anyOf"))) {
      all.set(0, first.without("anyOf"));
      return schema.with("allOf", new JsonArray(all));
    }
    return INTEGER_OR_STRING.equals(schema.get("anyOf")) ? schema.without("anyOf") : schema;
  }

  private static void branch(JsonObject schema, FieldErrors errors) {
    NOT_IN_BRANCHES.stream()
        .filter(schema::has)
        .forEach(keyword -> errors.at(keyword).forbidden("must be empty to be structural"));
    if (schema.at("properties", "metadata") != null) {
      errors
          .at("properties")
          .key("metadata")
          .forbidden("must not be specified in a nested context");
    }
    SchemaChecks.eachPart(schema.without("additionalProperties"), errors, StructureChecks::branch);
    SchemaChecks.eachBranch(schema, errors, StructureChecks::branch);
  }

  /// What a combination speaks of must be in the structure too, or it would be pruned.
  private static void declared(
      JsonObject branch, FieldErrors inBranch, @Nullable SchemaNode node, FieldErrors errors) {
    if (node == null) {
      errors.required("because it is defined in " + inBranch.path());
      return;
    }
    JsonObject properties = branch.object("properties");
    for (String name : properties.keys()) {
      declared(
          properties.object(name),
          inBranch.at("properties").key(name),
          node.member(name),
          errors.at("properties").key(name));
    }
    if (branch.get("items") instanceof JsonObject items) {
      declared(items, inBranch.at("items"), node.items(), errors.at("items"));
    }
    SchemaChecks.eachBranch(branch, inBranch, (inner, at) -> declared(inner, at, node, errors));
  }
}
