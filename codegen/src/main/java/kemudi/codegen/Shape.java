package kemudi.codegen;

import tools.jackson.databind.JsonNode;

/// The type of a property's value.
sealed interface Shape {
  record Struct(String definition) implements Shape {}

  record ListOf(Shape items) implements Shape {}

  record MapOf(Shape values) implements Shape {}

  /// A value without declared parts. The constants are named as `kemudi.model.schema` reads them.
  enum Leaf implements Shape {
    STRING("String", "String", "\"\""),
    BOOLEAN("Boolean", "boolean", "false"),
    INT32("Integer", "int", "0"),
    INT64("Long", "long", "0L"),
    DOUBLE("Double", "double", "0.0"),
    BYTES("byte[]", "byte[]", "new byte[0]"),
    QUANTITY("Quantity", "Quantity", "Quantity.ZERO"),
    INT_OR_STRING("IntOrString", "IntOrString", "IntOrString.of(0)"),
    TIME("Instant"),
    MICRO_TIME("Instant"),
    RAW("Json"),
    SCHEMA_OR_ARRAY("Json"),
    SCHEMA_OR_BOOLEAN("Json"),
    SCHEMA_OR_STRINGS("Json");

    final String boxed;
    final String plain;

    /// The Java expression that an absent field reads as, or "" if it reads as null.
    final String zero;

    Leaf(String type) {
      this(type, type, "");
    }

    Leaf(String boxed, String plain, String zero) {
      this.boxed = boxed;
      this.plain = plain;
      this.zero = zero;
    }
  }

  default Shape innermost() {
    return switch (this) {
      case ListOf(Shape items) -> items.innermost();
      case MapOf(Shape values) -> values.innermost();
      case Struct _, Leaf _ -> this;
    };
  }

  static Shape of(JsonNode property) {
    String reference = Catalog.reference(property);
    if (!reference.isEmpty()) {
      return named(reference);
    }
    String format = property.path("format").asString("");
    return switch (property.path("type").asString("")) {
      case "string" -> format.equals("byte") ? Leaf.BYTES : Leaf.STRING;
      case "boolean" -> Leaf.BOOLEAN;
      case "integer" -> format.equals("int64") ? Leaf.INT64 : Leaf.INT32;
      case "number" -> Leaf.DOUBLE;
      case "array" -> new ListOf(of(property.get("items")));
      default ->
          property.has("additionalProperties")
              ? new MapOf(of(property.get("additionalProperties")))
              : Leaf.RAW;
    };
  }

  private static Shape named(String definition) {
    return switch (definition.substring(definition.lastIndexOf('.') + 1)) {
      case "Quantity" -> Leaf.QUANTITY;
      case "IntOrString" -> Leaf.INT_OR_STRING;
      case "Time" -> Leaf.TIME;
      case "MicroTime" -> Leaf.MICRO_TIME;
      case "RawExtension", "FieldsV1", "JSON" -> Leaf.RAW;
      case "JSONSchemaPropsOrArray" -> Leaf.SCHEMA_OR_ARRAY;
      case "JSONSchemaPropsOrBool" -> Leaf.SCHEMA_OR_BOOLEAN;
      case "JSONSchemaPropsOrStringArray" -> Leaf.SCHEMA_OR_STRINGS;
      default -> new Struct(definition);
    };
  }
}
