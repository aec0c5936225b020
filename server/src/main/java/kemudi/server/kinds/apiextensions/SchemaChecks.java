package kemudi.server.kinds.apiextensions;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.server.structural.Pruning;
import kemudi.server.structural.SchemaNode;
import kemudi.server.structural.Validation;
import kemudi.server.validation.FieldErrors;

/// Checks one `openAPIV3Schema`: its keywords, its structure, its defaults and then its rules.
final class SchemaChecks {
  private static final List<String> TYPES =
      List.of("array", "boolean", "integer", "number", "object", "string");
  private static final List<String> UNSUPPORTED =
      List.of("id", "$ref", "additionalItems", "patternProperties", "definitions", "dependencies");

  /// What would be lost if `status` were checked apart from the rest.
  private static final List<String> NOT_WITH_STATUS =
      List.of(
          "allOf",
          "anyOf",
          "oneOf",
          "not",
          "enum",
          "default",
          "minProperties",
          "maxProperties",
          "additionalProperties",
          SchemaNode.EMBEDDED,
          SchemaNode.INT_OR_STRING,
          SchemaNode.MAP_TYPE,
          SchemaNode.LIST_TYPE);

  private SchemaChecks() {}

  static void check(JsonObject schema, boolean hasStatus, FieldErrors errors) {
    int before = errors.count();
    if (hasStatus) {
      NOT_WITH_STATUS.stream()
          .filter(schema::has)
          .findFirst()
          .ifPresent(
              keyword ->
                  errors.invalid(
                      keyword,
                      "is not allowed at the root of the schema if the status subresource is enabled"));
    }
    if (schema.isTrue("nullable")) {
      errors.at("nullable").forbidden("nullable cannot be true at the root");
    }
    for (String name : List.of("apiVersion", "kind", "metadata")) {
      noDefaults(schema.object("properties").object(name), name, errors.at("properties").key(name));
    }
    keywords(schema, errors);
    SchemaNode root = SchemaNode.root(schema);
    int beforeStructure = errors.count();
    StructureChecks.check(root, errors);
    if (errors.count() == beforeStructure) {
      defaults(root, errors);
    }
    if (errors.count() == before) {
      RuleCompilation.check(root, errors);
    }
  }

  private static void noDefaults(JsonObject schema, String owner, FieldErrors errors) {
    if (schema.has("default")) {
      errors.at("default").forbidden("must not be set in top-level " + owner);
    }
    eachPart(schema, errors, (part, at) -> noDefaults(part, owner, at));
  }

  /// Visits the schemas of properties, items and map values.
  static void eachPart(
      JsonObject schema, FieldErrors errors, BiConsumer<JsonObject, FieldErrors> visit) {
    JsonObject properties = schema.object("properties");
    properties
        .keys()
        .forEach(name -> visit.accept(properties.object(name), errors.at("properties").key(name)));
    for (String keyword : List.of("items", "additionalProperties")) {
      if (schema.get(keyword) instanceof JsonObject part) {
        visit.accept(part, errors.at(keyword));
      }
    }
  }

  /// Visits the schemas in `allOf`, `anyOf`, `oneOf` and `not`.
  static void eachBranch(
      JsonObject schema, FieldErrors errors, BiConsumer<JsonObject, FieldErrors> visit) {
    for (String keyword : List.of("allOf", "anyOf", "oneOf")) {
      errors.at(keyword).each(schema.array(keyword).objects(), visit);
    }
    if (schema.get("not") instanceof JsonObject branch) {
      visit.accept(branch, errors.at("not"));
    }
  }

  /// Visits the places right below one in the structure.
  static void eachChild(
      SchemaNode node, FieldErrors errors, BiConsumer<SchemaNode, FieldErrors> visit) {
    node.properties()
        .forEach((name, property) -> visit.accept(property, errors.at("properties").key(name)));
    Optional.ofNullable(node.items()).ifPresent(items -> visit.accept(items, errors.at("items")));
    Optional.ofNullable(node.others())
        .ifPresent(others -> visit.accept(others, errors.at("additionalProperties")));
  }

  private static void keywords(JsonObject schema, FieldErrors errors) {
    String type = schema.string("type");
    if (!type.isEmpty() && !TYPES.contains(type)) {
      errors.at("type").notSupported(type, TYPES);
    }
    UNSUPPORTED.stream()
        .filter(schema::has)
        .forEach(keyword -> errors.at(keyword).forbidden(keyword + " is not supported"));
    if (schema.get("items") instanceof JsonArray) {
      errors.at("items").forbidden("items must be a schema object and not an array");
    }
    if (schema.isTrue("uniqueItems")) {
      errors
          .at("uniqueItems")
          .forbidden(
              "uniqueItems cannot be set to true since the runtime complexity becomes quadratic");
    }
    if (schema.has("properties")
        && schema.has("additionalProperties")
        && !schema.isTrue("additionalProperties")) {
      errors
          .at("additionalProperties")
          .forbidden("additionalProperties and properties are mutual exclusive");
    }
    errors
        .at(SchemaNode.KEEPS_UNKNOWN)
        .require(
            schema.get(SchemaNode.KEEPS_UNKNOWN) != JsonBoolean.FALSE,
            false,
            "must be true or undefined");
    if (schema.has("pattern")) {
      try {
        kemudi.server.cel.library.Patterns.compile(schema.string("pattern"));
      } catch (IllegalArgumentException e) {
        errors
            .at("pattern")
            .invalid(
                schema.string("pattern"),
                "must be a valid regular expression, but isn't: " + e.getMessage());
      }
    }
    MergeChecks.check(schema, errors);
    errors
        .at(SchemaNode.RULES)
        .each(schema.array(SchemaNode.RULES).objects(), RuleCompilation::checkTexts);
    eachPart(schema, errors, SchemaChecks::keywords);
    eachBranch(schema, errors, SchemaChecks::keywords);
  }

  private static void defaults(SchemaNode node, FieldErrors errors) {
    Json value = node.json().get("default");
    FieldErrors at = errors.at("default");
    if (value != null) {
      try {
        List<String> unknown = new ArrayList<>();
        Pruning.prune(value, node, unknown::add);
        at.require(unknown.isEmpty(), value, "must not have unknown fields");
        Validation.checkDefault(value, node, at);
      } catch (IllegalArgumentException | MalformedException e) {
        at.invalid(value, String.valueOf(e.getMessage()));
      }
    }
    eachChild(node, errors, SchemaChecks::defaults);
  }
}
