package kemudi.server.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;

/// The type of a variable: what expressions may do with it, and how it is read from JSON.
public interface Shape {
  /// Any JSON. Objects are maps, and mistakes show only when the expression runs.
  Shape DYNAMIC = ofType(SimpleType.DYN);

  /// A value that an OpenAPI schema describes. Objects have the declared fields, under escaped
  /// names.
  ///
  /// @param name names the types of its objects, and must differ between the schemas of one
  ///   environment
  /// @param isResource whether it has `apiVersion`, `kind` and `metadata` without declaring them
  static Shape ofSchema(String name, JsonObject schema, boolean isResource) {
    return new SchemaShape(name, schema, isResource);
  }

  /// An object with these fields. Its value is a `Map` by field, which may hold `Supplier`s. They
  /// are asked on each use, so they should remember what they compute.
  static Shape ofFields(String name, Map<String, Shape> fields) {
    return new FieldsShape(name, Map.copyOf(fields));
  }

  /// A value of one of CEL's types, or of a library's, which is passed as it is.
  static Shape ofType(CelType type) {
    return () -> type;
  }

  CelType type();

  /// The value that expressions see for a [Json], a `Supplier` of one, or a value of CEL's own.
  default Object value(Object given) {
    return switch (given) {
      case Supplier<?> lazy -> value(lazy.get());
      case Json json -> JsonValues.dynamic(json);
      default -> given;
    };
  }

  /// The same, or nothing. Its value is an `Optional`.
  default Shape optional() {
    return new OptionalShape(this);
  }

  /// The shape of a field, or of a map's value under that key.
  default Shape member(String name) {
    return DYNAMIC;
  }

  /// The shape of a list's items or a map's values.
  default Shape element() {
    return DYNAMIC;
  }

  /// The most characters, items or entries that a value can have.
  default long largestSize() {
    return 1;
  }

  /// The type of that name, among the objects in this shape.
  default Optional<CelType> objectType(String name) {
    return Optional.empty();
  }
}
