package kemudi.server.kinds.apiextensions;

import java.util.List;
import java.util.Set;
import kemudi.model.json.JsonObject;
import kemudi.server.structural.SchemaNode;
import kemudi.server.validation.FieldErrors;

/// Checks the keywords that say how lists and maps merge.
final class MergeChecks {
  private static final String KEYED = " if x-kubernetes-list-type is map";

  private MergeChecks() {}

  static void check(JsonObject schema, FieldErrors errors) {
    if (schema.has(SchemaNode.MAP_TYPE)) {
      requireValue(schema, "type", "object", " if x-kubernetes-map-type is specified", errors);
      errors
          .at(SchemaNode.MAP_TYPE)
          .requireOneOf(schema.string(SchemaNode.MAP_TYPE), "atomic", "granular");
    }
    String type = schema.string(SchemaNode.LIST_TYPE);
    if (schema.has(SchemaNode.LIST_TYPE)) {
      requireValue(schema, "type", "array", " if x-kubernetes-list-type is specified", errors);
      errors.at(SchemaNode.LIST_TYPE).requireOneOf(type, "atomic", "set", "map");
    }
    if (schema.has(SchemaNode.LIST_KEYS)) {
      requireValue(
          schema,
          SchemaNode.LIST_TYPE,
          "map",
          " if x-kubernetes-list-map-keys is non-empty",
          errors);
    }
    if (type.equals("set")) {
      set(schema.object("items"), errors.at("items"));
    } else if (type.equals("map")) {
      keyed(schema, errors);
    }
    if ((type.equals("set") || type.equals("map")) && schema.object("items").isTrue("nullable")) {
      errors
          .at("items", "nullable")
          .forbidden("cannot be nullable when x-kubernetes-list-type is " + type);
    }
  }

  static void requireValue(
      JsonObject schema, String keyword, String wanted, String when, FieldErrors errors) {
    String given = schema.string(keyword);
    if (given.isEmpty()) {
      errors.at(keyword).required("must be " + wanted + when);
    } else {
      errors.at(keyword).require(given.equals(wanted), given, "must be " + wanted + when);
    }
  }

  private static void set(JsonObject items, FieldErrors errors) {
    String keyword =
        items.string("type").equals("object") ? SchemaNode.MAP_TYPE : SchemaNode.LIST_TYPE;
    if (keyword.equals(SchemaNode.MAP_TYPE) || items.has(keyword)) {
      errors
          .at(keyword)
          .require(
              items.string(keyword).equals("atomic"),
              items.get(keyword),
              "must be atomic as item of a list with x-kubernetes-list-type=set");
    }
  }

  private static void keyed(JsonObject schema, FieldErrors errors) {
    List<String> keys = schema.array(SchemaNode.LIST_KEYS).strings();
    FieldErrors list = errors.at(SchemaNode.LIST_KEYS);
    if (keys.isEmpty()) {
      list.required("must not be empty" + KEYED);
    }
    if (!(schema.get("items") instanceof JsonObject items)) {
      errors.at("items").required("must have a schema" + KEYED);
      return;
    }
    if (errors
        .at("items", "type")
        .require(
            items.string("type").equals("object"),
            items.string("type"),
            "must be object if parent array's x-kubernetes-list-type is map")) {
      list.require(
          keys.stream().allMatch(items.object("properties")::has),
          keys,
          "entries must all be names of item properties");
      list.require(
          Set.copyOf(keys).size() == keys.size(), keys, "must not contain duplicate entries");
    }
    for (String key : keys) {
      if (items.at("properties", key) instanceof JsonObject property) {
        key(
            property,
            items.array("required").strings().contains(key),
            errors.at("items", "properties").key(key));
      }
    }
  }

  private static void key(JsonObject property, boolean isRequired, FieldErrors errors) {
    String type = property.string("type");
    errors
        .at("type")
        .require(
            !type.equals("array") && !type.equals("object"),
            type,
            "must be a scalar type if parent array's x-kubernetes-list-type is map");
    if (!isRequired && !property.has("default")) {
      errors
          .at("default")
          .required(
              "this property is in x-kubernetes-list-map-keys, so it must have a default or be a required property");
    }
    if (property.isTrue("nullable")) {
      errors
          .at("nullable")
          .forbidden("this property is in x-kubernetes-list-map-keys, so it cannot be nullable");
    }
  }
}
