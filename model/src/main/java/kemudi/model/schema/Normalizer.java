package kemudi.model.schema;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.json.MalformedException;
import kemudi.model.schema.Schema.Field;
import kemudi.model.schema.Schema.Scalar;
import kemudi.model.schema.Schema.Struct;
import kemudi.model.value.Quantity;
import kemudi.model.value.Times;
import kemudi.model.view.Codec;
import org.jspecify.annotations.Nullable;

/// Brings a tree into the form in which upstream would return it: types checked, unknown fields
/// dropped, quantities and times canonical, zeros written or left out as each field's [Presence]
/// says. Two trees that mean the same thing come out equal, and parts that were already in form
/// come out as the very same objects.
public final class Normalizer {
  private static final String ZERO_TIME = "0001-01-01T00:00:00";

  private final Consumer<String> unknownFields;

  /// The keys and indexes that lead to the value at hand.
  private final List<Object> path = new ArrayList<>();

  private Normalizer(Consumer<String> unknownFields) {
    this.unknownFields = unknownFields;
  }

  public static JsonObject normalize(JsonObject object, Struct type) {
    return normalize(object, type, _ -> {});
  }

  /// Tells `unknownFields` the path of each field that it drops, and throws [MalformedException]
  /// for a value of the wrong type.
  public static JsonObject normalize(
      JsonObject object, Struct type, Consumer<String> unknownFields) {
    return new Normalizer(unknownFields).struct(object, type);
  }

  private JsonObject struct(JsonObject object, Struct type) {
    JsonObject result = object.map((key, value) -> entry(type, key, value));
    for (Field field : type.fields()) {
      boolean written =
          field.presence() == Presence.ALWAYS
              || field.presence() == Presence.NULLABLE
              || field.defaultValue() != null;
      if (written && !result.has(field.name())) {
        result = result.with(field.name(), unset(field));
      }
    }
    return result;
  }

  private @Nullable Json entry(Struct owner, String key, Json value) {
    path.add(key);
    Field field = owner.field(key);
    Schema schema = field == null ? owner.others() : field.schema();
    Json result = null;
    if (schema == null) {
      unknownFields.accept(pathText());
    } else if (field == null) {
      result = value(value, schema, owner);
    } else {
      result = value == JsonNull.NULL ? value : value(value, schema, owner);
      result = isUnset(result, field) ? unset(field) : result;
    }
    path.removeLast();
    return result;
  }

  private static boolean isUnset(Json value, Field field) {
    return switch (field.presence()) {
      case OMIT_EMPTY -> Codec.isEmpty(value);
      case NULLABLE ->
          value == JsonNull.NULL
              || (field.schema() instanceof Schema.ListOf && Codec.isEmpty(value));
      case OPTIONAL, ALWAYS -> value == JsonNull.NULL;
    };
  }

  private @Nullable Json unset(Field field) {
    if (field.defaultValue() != null) {
      return field.defaultValue();
    }
    return switch (field.presence()) {
      case OPTIONAL, OMIT_EMPTY -> null;
      case NULLABLE -> JsonNull.NULL;
      case ALWAYS -> zero(field.schema());
    };
  }

  private Json zero(Schema schema) {
    return switch (schema) {
      case Struct type -> struct(JsonObject.EMPTY, type);
      case Scalar scalar ->
          switch (scalar) {
            case STRING, BYTES -> Json.of("");
            case BOOLEAN -> JsonBoolean.FALSE;
            case INT32, INT64, DOUBLE, INT_OR_STRING -> Json.of(0);
            case QUANTITY -> Json.of("0");
            case TIME, MICRO_TIME -> JsonNull.NULL;
          };
      case Schema.ListOf _, Schema.MapOf _, Schema.SchemaOr _, Schema.Any _ -> JsonNull.NULL;
    };
  }

  private Json value(Json value, Schema schema, Struct owner) {
    if (value == JsonNull.NULL) {
      return zero(schema);
    }
    Json result =
        switch (schema) {
          case Struct type -> value instanceof JsonObject object ? struct(object, type) : null;
          case Schema.ListOf list ->
              value instanceof JsonArray array ? list(array, list.items(), owner) : null;
          case Schema.MapOf map ->
              value instanceof JsonObject object ? map(object, map.values(), owner) : null;
          case Schema.SchemaOr either -> schemaOr(value, either);
          case Schema.Any _ -> value;
          case Scalar scalar -> scalar(value, scalar);
        };
    if (result == null) {
      String found =
          value instanceof JsonNumber
                  && schema instanceof Scalar s
                  && s != Scalar.STRING
                  && s != Scalar.BYTES
              ? "number " + value
              : value.typeName();
      throw new MalformedException(
          "json: cannot unmarshal %s into Go struct field %s.%s of type %s"
              .formatted(
                  found,
                  owner.simpleName(),
                  pathText().replaceAll("\\[\\d+]", ""),
                  typeName(schema)));
    }
    return result;
  }

  private JsonArray list(JsonArray array, Schema items, Struct owner) {
    int slot = path.size();
    path.add(-1);
    JsonArray result =
        array.map(
            item -> {
              path.set(slot, (int) path.get(slot) + 1);
              return value(item, items, owner);
            });
    path.removeLast();
    return result;
  }

  private JsonObject map(JsonObject object, Schema values, Struct owner) {
    return object.map(
        (key, value) -> {
          path.add(key);
          Json result = value(value, values, owner);
          path.removeLast();
          return result;
        });
  }

  /// Upstream decodes these on their own, so it drops unknown fields inside them without a word.
  private static @Nullable Json schemaOr(Json value, Schema.SchemaOr either) {
    if (value instanceof JsonObject object) {
      return normalize(object, either.schema());
    }
    return switch (either.alternative()) {
      case ARRAY ->
          value instanceof JsonArray array
              ? new Normalizer(_ -> {}).list(array, either.schema(), either.schema())
              : null;
      case BOOLEAN -> value instanceof JsonBoolean ? value : null;
      case STRINGS -> value instanceof JsonArray ? value : null;
    };
  }

  private @Nullable Json scalar(Json value, Scalar scalar) {
    try {
      return switch (scalar) {
        case STRING -> value instanceof JsonString ? value : null;
        case BOOLEAN -> value instanceof JsonBoolean ? value : null;
        case INT32 -> isInt32(value) ? value : null;
        case INT64 -> value instanceof JsonNumber number && number.isWhole() ? value : null;
        case DOUBLE -> value instanceof JsonNumber ? value : null;
        case INT_OR_STRING -> value instanceof JsonString || isInt32(value) ? value : null;
        case QUANTITY ->
            rewritten(
                value instanceof JsonNumber number ? Json.of(plain(number)) : value,
                text -> Quantity.parse(text.strip()).toString());
        case BYTES -> rewritten(value, Normalizer::base64);
        case TIME -> time(rewritten(value, Times::rewrittenInSeconds));
        case MICRO_TIME -> time(rewritten(value, text -> Times.micros(Times.parse(text))));
      };
    } catch (IllegalArgumentException e) {
      throw new MalformedException(e.getMessage() + " (in " + pathText() + ")", e);
    }
  }

  private static String plain(JsonNumber number) {
    return new BigDecimal(number.toString()).toPlainString();
  }

  private static boolean isInt32(Json value) {
    return value instanceof JsonNumber number
        && number.isWhole()
        && number.longValue() == (int) number.longValue();
  }

  private static @Nullable Json rewritten(Json value, UnaryOperator<String> canonical) {
    if (!(value instanceof JsonString(String text))) {
      return null;
    }
    String result = canonical.apply(text);
    return result.equals(text) ? value : Json.of(result);
  }

  /// Go clients send the zero of their time type for "never".
  private static @Nullable Json time(@Nullable Json value) {
    return value instanceof JsonString(String text) && text.startsWith(ZERO_TIME)
        ? JsonNull.NULL
        : value;
  }

  private static String base64(String text) {
    String joined = text.replace("\n", "").replace("\r", "");
    try {
      if (joined.length() % 4 != 0) {
        throw new IllegalArgumentException("its length is not a multiple of 4");
      }
      return Base64.getEncoder().encodeToString(Base64.getDecoder().decode(joined));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("illegal base64 data: " + e.getMessage(), e);
    }
  }

  private static String typeName(Schema schema) {
    return switch (schema) {
      case Struct type -> "v1." + type.simpleName();
      case Schema.ListOf list -> "[]" + typeName(list.items());
      case Schema.MapOf map -> "map[string]" + typeName(map.values());
      case Schema.SchemaOr either -> typeName(either.schema());
      case Schema.Any _ -> "any";
      case Scalar scalar ->
          switch (scalar) {
            case STRING, TIME, MICRO_TIME, QUANTITY -> "string";
            case BOOLEAN -> "bool";
            case INT32, INT_OR_STRING -> "int32";
            case INT64 -> "int64";
            case DOUBLE -> "float64";
            case BYTES -> "[]uint8";
          };
    };
  }

  private String pathText() {
    StringBuilder text = new StringBuilder();
    for (Object step : path) {
      text.append(step instanceof Integer ? "[" + step + "]" : (text.isEmpty() ? "" : ".") + step);
    }
    return text.toString();
  }
}
