package kemudi.server.apply;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// How a value divides into parts that can have different owners.
final class Parts {
  private Parts() {}

  /// Whether each key of an object of this type is owned on its own.
  static boolean hasFields(Schema type) {
    return switch (type) {
      case Schema.Struct struct -> !struct.atomic();
      case Schema.MapOf map -> !map.atomic();
      default -> type == Schema.Any.DEDUCED;
    };
  }

  /// Whether each item of a list of this type is owned on its own.
  static boolean hasItems(Schema.ListOf type) {
    return type.type() != Schema.ListType.ATOMIC;
  }

  static Schema typeOf(Schema owner, String key) {
    return switch (owner) {
      case Schema.Struct struct -> requireNonNullElse(struct.schemaOf(key), Schema.Any.DEDUCED);
      case Schema.MapOf map -> map.values();
      default -> Schema.Any.DEDUCED;
    };
  }

  static boolean isDeclared(Schema owner, String key) {
    return owner instanceof Schema.Struct struct && struct.field(key) != null;
  }

  static JsonObject fields(@Nullable Json value) {
    return value instanceof JsonObject object ? object : JsonObject.EMPTY;
  }

  /// A list's items by their step, in order. Plain writes may store several with the same keys.
  static Map<String, List<Json>> items(Schema.ListOf type, @Nullable Json value) {
    Map<String, List<Json>> items = new LinkedHashMap<>();
    if (value instanceof JsonArray array) {
      for (Json item : array) {
        items.computeIfAbsent(Steps.item(type, item), _ -> new ArrayList<>(1)).add(item);
      }
    }
    return items;
  }

  /// The fields that whoever applies this value has an opinion on.
  static FieldSet stated(Json value, Schema type) {
    FieldSet.Builder stated = new FieldSet.Builder();
    if (value instanceof JsonObject object && hasFields(type) && !object.isEmpty()) {
      object.forEach(
          (key, child) -> {
            FieldSet set = stated(child, typeOf(type, key));
            stated.put(Steps.field(key), isDeclared(type, key) ? set : set.union(FieldSet.HERE));
          });
    } else if (value instanceof JsonArray && type instanceof Schema.ListOf list && hasItems(list)) {
      items(list, value)
          .forEach(
              (step, same) ->
                  stated.put(step, stated(same.getFirst(), list.items()).union(FieldSet.HERE)));
    } else {
      return FieldSet.HERE;
    }
    return stated.build(false);
  }

  /// Brings a set up to date with a schema that has changed: whoever owned a part of what is now
  /// indivisible owns all of it.
  static FieldSet fitted(FieldSet set, Schema type) {
    if (hasFields(type)) {
      return set.map(
          set.containsHere(),
          (step, child) ->
              Steps.isField(step) ? fitted(child, typeOf(type, Steps.fieldName(step))) : child);
    }
    if (type instanceof Schema.ListOf list && hasItems(list)) {
      return set.map(set.containsHere(), (_, child) -> fitted(child, list.items()));
    }
    return set.isEmpty() ? set : FieldSet.HERE;
  }
}
