package kemudi.server.structural;

import java.util.function.Consumer;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Drops what a schema does not declare, and the nulls that it does not allow.
public final class Pruning {
  private final Consumer<String> unknownFields;

  private Pruning(Consumer<String> unknownFields) {
    this.unknownFields = unknownFields;
  }

  /// Reports the path of each unknown field. Throws [MalformedException] for unreadable metadata.
  public static Json prune(Json value, SchemaNode schema, Consumer<String> unknownFields) {
    return new Pruning(unknownFields).value(value, schema, false, new FieldErrors());
  }

  private Json value(Json value, @Nullable SchemaNode schema, boolean isKept, FieldErrors place) {
    boolean keeps = isKept || (schema != null && schema.json().isTrue(SchemaNode.KEEPS_UNKNOWN));
    if (schema == null && keeps) {
      return value;
    }
    SchemaNode items = schema == null ? null : schema.items();
    int[] index = {0};
    return switch (value) {
      case JsonObject object ->
          object.map((key, field) -> field(key, field, schema, keeps, place.at(key)));
      case JsonArray array -> array.map(item -> value(item, items, keeps, place.index(index[0]++)));
      default -> value;
    };
  }

  private @Nullable Json field(
      String key, Json value, @Nullable SchemaNode owner, boolean keeps, FieldErrors place) {
    if (owner != null && owner.isResource()) {
      if (key.equals("metadata")) {
        return metadata(value, place);
      }
      if (key.equals("apiVersion") || key.equals("kind")) {
        return value;
      }
    }
    SchemaNode schema = owner == null ? null : owner.member(key);
    if (schema != null) {
      boolean isStrayNull =
          value instanceof JsonNull
              && !schema.json().isTrue("nullable")
              && !schema.json().has("default");
      return isStrayNull ? null : value(value, schema, false, place);
    }
    if (keeps || (owner != null && owner.json().has("additionalProperties"))) {
      return value(value, null, keeps, place);
    }
    unknownFields.accept(place.path());
    return null;
  }

  private @Nullable Json metadata(Json value, FieldErrors place) {
    return value instanceof JsonNull
        ? null
        : Normalizer.normalize(
            JsonReader.expectObject(value),
            BuiltInSchemas.named(BuiltInSchemas.OBJECT_META),
            path -> unknownFields.accept(place.at(path).path()));
  }
}
