package kemudi.server.cel;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.common.values.CelByteString;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.server.cel.library.Durations;

/// The shape that a structural OpenAPI schema gives to JSON.
final class SchemaShape implements Shape {
  private static final Set<String> RESERVED =
      Set.of(
          "true",
          "false",
          "null",
          "in",
          "as",
          "break",
          "const",
          "continue",
          "else",
          "for",
          "function",
          "if",
          "import",
          "let",
          "loop",
          "package",
          "namespace",
          "return",
          "var",
          "void",
          "while");
  private static final Pattern NAMEABLE = Pattern.compile("[a-zA-Z_./-][a-zA-Z0-9_./-]*");
  private static final JsonObject TEXT = JsonObject.of("type", "string");
  private static final JsonObject METADATA =
      JsonObject.of("type", "object")
          .with("properties", JsonObject.of("name", TEXT).with("generateName", TEXT));

  private record Field(String key, SchemaShape shape) {}

  private final String name;
  private final JsonObject schema;
  private final boolean isResource;
  private final Supplier<Map<String, Field>> fields = Suppliers.memoize(this::readFields);
  private final Supplier<Shape> element = Suppliers.memoize(this::readElement);
  private final Supplier<CelType> type = Suppliers.memoize(this::readType);

  SchemaShape(String name, JsonObject schema, boolean isResource) {
    this.name = name;
    this.schema = schema;
    this.isResource = isResource || schema.isTrue("x-kubernetes-embedded-resource");
  }

  @Override
  public CelType type() {
    return type.get();
  }

  @Override
  public Shape member(String field) {
    Field found = fields.get().get(field);
    return found == null ? element() : found.shape();
  }

  @Override
  public Shape element() {
    return element.get();
  }

  @Override
  public long largestSize() {
    return Sizes.largest(schema);
  }

  @Override
  public Optional<CelType> objectType(String wanted) {
    if (!wanted.startsWith(name)) {
      return Optional.empty();
    }
    if (wanted.equals(name)) {
      return type() instanceof StructType ? Optional.of(type()) : Optional.empty();
    }
    return Stream.concat(Stream.of(element()), fields.get().values().stream().map(Field::shape))
        .flatMap(part -> part.objectType(wanted).stream())
        .findFirst();
  }

  @Override
  public Object value(Object given) {
    return switch (given) {
      case JsonObject object when type() instanceof StructType ->
          new ObjectValue(type(), fields.get().keySet(), field -> read(object, field));
      case JsonObject object -> new JsonValues.Entries(object, element()::value);
      case JsonArray array ->
          new JsonValues.Items(
              array,
              element()::value,
              !Set.of("set", "map").contains(schema.string("x-kubernetes-list-type")));
      case JsonNumber number when type().equals(SimpleType.DOUBLE) -> number.doubleValue();
      case JsonString(String text) when schema.string("type").equals("string") -> formatted(text);
      default -> DYNAMIC.value(given);
    };
  }

  /// A field that is null counts as absent.
  private Optional<Object> read(JsonObject object, String name) {
    Field field = fields.get().get(name);
    return field == null
        ? Optional.empty()
        : Optional.ofNullable(object.get(field.key()))
            .filter(value -> !(value instanceof JsonNull))
            .map(field.shape()::value);
  }

  private Object formatted(String text) {
    return switch (schema.string("format")) {
      case "byte" ->
          CelByteString.of(Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
      case "duration" ->
          Durations.parseLoosely(text)
              .orElseThrow(() -> new IllegalArgumentException("Invalid duration " + text));
      case "date" -> LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
      case "date-time" -> OffsetDateTime.parse(text).toInstant();
      default -> text;
    };
  }

  @SuppressWarnings("Immutable") // the fields are worked out once, and never change
  private CelType readType() {
    return switch (schema.string("type")) {
      case "boolean" -> SimpleType.BOOL;
      case "integer" -> SimpleType.INT;
      case "number" -> SimpleType.DOUBLE;
      case "string" ->
          switch (schema.string("format")) {
            case "byte" -> SimpleType.BYTES;
            case "duration" -> SimpleType.DURATION;
            case "date", "date-time" -> SimpleType.TIMESTAMP;
            default -> SimpleType.STRING;
          };
      case "array" -> ListType.create(element().type());
      case "object" ->
          schema.get("additionalProperties") instanceof JsonObject
              ? MapType.create(SimpleType.STRING, element().type())
              : StructType.create(
                  name,
                  ImmutableSet.copyOf(fields.get().keySet()),
                  field ->
                      Optional.ofNullable(fields.get().get(field))
                          .map(found -> found.shape().type()));
      default -> SimpleType.DYN;
    };
  }

  private Shape readElement() {
    return schema.get(schema.has("items") ? "items" : "additionalProperties")
            instanceof JsonObject part
        ? new SchemaShape(name + ".@item", part, false)
        : DYNAMIC;
  }

  private Map<String, Field> readFields() {
    JsonObject properties = schema.object("properties");
    if (isResource) {
      properties =
          properties
              .with("apiVersion", TEXT)
              .with("kind", TEXT)
              .with(
                  "metadata",
                  properties.at("metadata", "properties", "name") != null
                          && properties.at("metadata", "properties", "generateName") != null
                      ? properties.get("metadata")
                      : METADATA);
    }
    Map<String, Field> found = new HashMap<>();
    properties.forEach(
        (key, value) -> {
          if (NAMEABLE.matcher(key).matches() && value instanceof JsonObject part) {
            Field field = new Field(key, new SchemaShape(name + "." + escaped(key), part, false));
            found.put(escaped(key), field);
            if (RESERVED.contains(key)) {
              found.put(key, field);
            }
          }
        });
    return found;
  }

  private static String escaped(String key) {
    return RESERVED.contains(key)
        ? "__" + key + "__"
        : key.replace("__", "__underscores__")
            .replace(".", "__dot__")
            .replace("-", "__dash__")
            .replace("/", "__slash__");
  }
}
