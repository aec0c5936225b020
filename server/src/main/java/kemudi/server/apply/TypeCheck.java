package kemudi.server.apply;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// Finds what keeps a configuration from being applied: a value of the wrong type, a field that the
/// schema lacks, or list items that cannot be told apart. `null` is allowed for any field.
final class TypeCheck {
  private static final int MAX_ERRORS = 100;

  private final List<String> errors = new ArrayList<>();

  /// How to show each step to the value at hand, which is rarely needed.
  private final Deque<Supplier<String>> path = new ArrayDeque<>();

  private TypeCheck() {}

  static List<String> errors(JsonObject config, Schema.Struct type) {
    TypeCheck check = new TypeCheck();
    check.value(config, type);
    return check.errors;
  }

  private void value(Json value, Schema type) {
    if (value == JsonNull.NULL) {
      return;
    }
    switch (type) {
      case Schema.Struct struct -> fields(value, struct::schemaOf);
      case Schema.MapOf map -> fields(value, _ -> map.values());
      case Schema.ListOf list -> items(value, list);
      case Schema.Scalar scalar -> scalar(value, scalar);
      case Schema.Any _, Schema.SchemaOr _ -> {}
    }
  }

  private void fields(Json value, Function<String, @Nullable Schema> types) {
    expect(value instanceof JsonObject, "map", value);
    Parts.fields(value)
        .forEach(
            (key, child) -> {
              path.addLast(() -> "." + key);
              Schema type = types.apply(key);
              if (type == null) {
                report("field not declared in schema");
              } else {
                value(child, type);
              }
              path.removeLast();
            });
  }

  private void items(Json value, Schema.ListOf type) {
    if (!(value instanceof JsonArray array)) {
      expect(false, "list", value);
      return;
    }
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < array.size(); i++) {
      Json item = array.get(i);
      String flaw = flaw(item, type);
      if (!flaw.isEmpty()) {
        report("element " + i + ": associative list " + flaw);
        continue;
      }
      String step = type.type() == Schema.ListType.ATOMIC ? "i:" + i : Steps.item(type, item);
      if (!seen.add(step)) {
        report("duplicate entries for key " + Steps.describe(step));
      }
      path.addLast(() -> Steps.describe(step));
      value(item, type.items());
      path.removeLast();
    }
  }

  /// Why the item has no identity in its list, or "".
  private static String flaw(Json item, Schema.ListOf type) {
    return switch (type.type()) {
      case ATOMIC -> "";
      case SET ->
          item == JsonNull.NULL ? "without keys has an element that's an explicit null" : "";
      case MAP ->
          switch (item) {
            case JsonNull _ -> "with keys may not have a null element";
            case JsonObject _ when Steps.keys(type, item).isEmpty() ->
                "with keys has an element that omits all key fields %s (and doesn't have default values for any key fields)"
                    .formatted(JsonArray.ofStrings(type.keys()));
            case JsonObject _ -> "";
            default -> "with keys may not have non-map elements";
          };
    };
  }

  private void scalar(Json value, Schema.Scalar type) {
    switch (type) {
      case STRING, BYTES, TIME, MICRO_TIME -> expect(value instanceof JsonString, "string", value);
      case BOOLEAN -> expect(value instanceof JsonBoolean, "boolean", value);
      case INT32, INT64, DOUBLE ->
          expect(value instanceof JsonNumber, "numeric (int or float)", value);
      case QUANTITY, INT_OR_STRING ->
          expect(!(value instanceof JsonObject || value instanceof JsonArray), "any scalar", value);
    }
  }

  private void expect(boolean met, String wanted, Json value) {
    if (!met) {
      report("expected " + wanted + ", got " + value.typeName());
    }
  }

  private void report(String error) {
    if (errors.size() < MAX_ERRORS) {
      errors.add(path.stream().map(Supplier::get).collect(joining()) + ": " + error);
    }
  }
}
