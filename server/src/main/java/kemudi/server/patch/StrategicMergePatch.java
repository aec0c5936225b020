package kemudi.server.patch;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.Set;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// Strategic merge patch: a merge patch in which the schema says which lists merge item by item,
/// and keys that start with `$` give directions.
public final class StrategicMergePatch {
  static final String DIRECTIVE = "$patch";
  private static final String RETAIN_KEYS = "$retainKeys";
  private static final String ELEMENT_ORDER = "$setElementOrder";
  private static final String DELETE_VALUES = "$deleteFromPrimitiveList";

  /// The one object-valued field that is replaced whole, so that a patch cannot widen a selector.
  private static final String REPLACED_FIELD =
      "io.k8s.api.policy.v1.PodDisruptionBudgetSpec.selector";

  private StrategicMergePatch() {}

  public static JsonObject apply(JsonObject target, Json patch, Schema.Struct type) {
    return switch (patch) {
      case JsonObject changes -> merge(target, changes, type);
      case JsonNull _ -> target;
      default ->
          throw ApiException.badRequest(
              "error decoding patch: a strategic merge patch must be an object, not "
                  + patch.typeName());
    };
  }

  static JsonObject merge(JsonObject target, JsonObject patch, Schema type) {
    if (patch.has(DIRECTIVE)) {
      return switch (patch.string(DIRECTIVE)) {
        case "replace" -> literal(patch.without(DIRECTIVE));
        case "delete" -> JsonObject.EMPTY;
        default -> throw unknownDirective(patch);
      };
    }
    Edits edits = new Edits(retained(target, patch));
    patch.forEach(
        (key, value) -> {
          if (key.startsWith(ELEMENT_ORDER)) {
            String field = fieldOf(key, ELEMENT_ORDER, "setElementOrder list");
            edits.set(
                field, ordered(edits.get(field), patch.get(field), value, schemaOf(type, field)));
          } else if (!isDirection(key) && !patch.has(ELEMENT_ORDER + "/" + key)) {
            edits.set(key, mergeField(edits.get(key), value, type, key));
          }
        });
    patch.forEach(
        (key, value) -> {
          if (key.startsWith(DELETE_VALUES)) {
            String field = fieldOf(key, DELETE_VALUES, "primitive list");
            if (edits.get(field) instanceof JsonArray list && value instanceof JsonArray values) {
              Set<Json> unwanted = new HashSet<>(values.items());
              edits.set(
                  field,
                  new JsonArray(
                      list.items().stream().filter(item -> !unwanted.contains(item)).toList()));
            }
          }
        });
    return edits.result();
  }

  private static @Nullable Json mergeField(
      @Nullable Json old, Json patch, Schema owner, String key) {
    Schema type = schemaOf(owner, key);
    return switch (patch) {
      case JsonNull _ -> null;
      case JsonObject changes when old instanceof JsonObject object && !isReplaced(owner, key) ->
          merge(object, changes, type);
      case JsonObject changes -> isDeletion(changes) ? null : literal(changes);
      case JsonArray changes
          when old instanceof JsonArray list
              && type instanceof Schema.ListOf of
              && of.patchMerges() ->
          new ListPatch(of).merge(list, changes);
      default -> literal(patch);
    };
  }

  private static @Nullable Json ordered(
      @Nullable Json old, @Nullable Json patch, Json order, Schema type) {
    if (!(type instanceof Schema.ListOf list)) {
      throw malformed(ELEMENT_ORDER + " names a field that is not a list");
    }
    if (old == null && patch == null) {
      return null;
    }
    JsonArray before = old instanceof JsonArray array ? array : JsonArray.EMPTY;
    return new ListPatch(list)
        .mergeInOrder(before, patch == null ? null : expectList(patch), expectList(order));
  }

  /// Applies `$retainKeys`, which clears the other members of a union, such as a volume's source.
  private static JsonObject retained(JsonObject target, JsonObject patch) {
    if (!patch.has(RETAIN_KEYS)) {
      return target;
    }
    Set<String> kept = new HashSet<>(patch.array(RETAIN_KEYS).strings());
    boolean setsOthers =
        patch.keys().stream()
            .anyMatch(
                key -> !isDirection(key) && patch.get(key) != JsonNull.NULL && !kept.contains(key));
    if (setsOthers || !(patch.get(RETAIN_KEYS) instanceof JsonArray)) {
      throw ApiException.badRequest("invalid patch format of retainKeys");
    }
    return target.map((key, value) -> kept.contains(key) ? value : null);
  }

  /// What a part of a patch says where there is nothing to merge it with.
  static Json literal(Json patch) {
    return switch (patch) {
      case JsonObject object -> literal(object);
      case JsonArray array ->
          JsonArray.from(
              array.items().stream().filter(item -> item.at(DIRECTIVE) == null).toList(),
              StrategicMergePatch::literal);
      default -> patch;
    };
  }

  private static JsonObject literal(JsonObject patch) {
    return patch.map(
        (key, value) ->
            isDirection(key) || value == JsonNull.NULL || isDeletion(value)
                ? null
                : literal(value));
  }

  private static boolean isDeletion(Json patch) {
    return patch instanceof JsonObject object && object.string(DIRECTIVE).equals("delete");
  }

  private static boolean isDirection(String key) {
    return key.equals(DIRECTIVE)
        || key.equals(RETAIN_KEYS)
        || key.startsWith(ELEMENT_ORDER)
        || key.startsWith(DELETE_VALUES);
  }

  private static boolean isReplaced(Schema owner, String key) {
    return owner instanceof Schema.Struct struct
        && REPLACED_FIELD.equals(struct.name() + "." + key);
  }

  private static Schema schemaOf(Schema owner, String key) {
    return switch (owner) {
      case Schema.Struct struct -> requireNonNullElse(struct.schemaOf(key), Schema.Any.DEDUCED);
      case Schema.MapOf map -> map.values();
      default -> Schema.Any.DEDUCED;
    };
  }

  private static String fieldOf(String key, String direction, String what) {
    if (!key.startsWith(direction + "/")) {
      throw ApiException.badRequest("invalid patch format of " + what);
    }
    return key.substring(direction.length() + 1);
  }

  private static JsonArray expectList(Json value) {
    if (value instanceof JsonArray array) {
      return array;
    }
    throw malformed(ELEMENT_ORDER + " expected a list, but received " + value.typeName());
  }

  static ApiException unknownDirective(JsonObject patch) {
    return malformed("unknown patch type: " + patch.get(DIRECTIVE) + " in map: " + patch);
  }

  /// The sender's mistake, but upstream answers these with a 500 that has no reason.
  static ApiException malformed(String message) {
    return ApiException.of(500, "", message);
  }
}
