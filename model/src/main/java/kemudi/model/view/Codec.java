package kemudi.model.view;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.json.MalformedException;
import kemudi.model.value.IntOrString;
import kemudi.model.value.Quantity;
import kemudi.model.value.Times;
import org.jspecify.annotations.Nullable;

/// Reads and writes one type of field for the generated views. A value of the wrong JSON type reads
/// as unset, which cannot happen in a tree that has passed `Normalizer`.
public final class Codec<T> {
  public static final Codec<String> STRING =
      new Codec<>(json -> json instanceof JsonString(String text) ? text : null, JsonString::new);
  public static final Codec<Boolean> BOOLEAN =
      new Codec<>(json -> json instanceof JsonBoolean bool ? bool.value() : null, Json::of);
  public static final Codec<Integer> INT32 = number(Number::intValue);
  public static final Codec<Long> INT64 = number(Number::longValue);
  public static final Codec<Double> DOUBLE = number(Number::doubleValue);
  public static final Codec<byte[]> BYTES =
      text(Base64.getMimeDecoder()::decode, Base64.getEncoder()::encodeToString);
  public static final Codec<Instant> TIME = text(Times::parse, Times::seconds);
  public static final Codec<Instant> MICRO_TIME = text(Times::parse, Times::micros);
  public static final Codec<Quantity> QUANTITY = text(Quantity::parse, Quantity::toString);
  public static final Codec<Json> RAW = new Codec<>(json -> json, json -> json);
  public static final Codec<IntOrString> INT_OR_STRING =
      new Codec<>(
          json ->
              json instanceof JsonNumber(Number number)
                  ? IntOrString.of(number.intValue())
                  : json instanceof JsonString(String text) ? IntOrString.of(text) : null,
          value ->
              value instanceof IntOrString.Int(int number)
                  ? Json.of(number)
                  : Json.of(value.toString()));

  private final Function<Json, @Nullable T> decode;
  private final Function<T, Json> encode;

  private Codec(Function<Json, @Nullable T> decode, Function<T, Json> encode) {
    this.decode = decode;
    this.encode = encode;
  }

  public static <V extends View> Codec<V> ofView(Function<JsonObject, V> wrap) {
    return new Codec<>(
        json -> json instanceof JsonObject object ? wrap.apply(object) : null, View::json);
  }

  private static <N extends Number> Codec<N> number(Function<Number, N> narrow) {
    return new Codec<>(
        json -> json instanceof JsonNumber(Number value) ? narrow.apply(value) : null,
        JsonNumber::new);
  }

  private static <V> Codec<V> text(Function<String, V> parse, Function<V, String> print) {
    return new Codec<>(
        json -> json instanceof JsonString(String text) ? parse.apply(text) : null,
        value -> Json.of(print.apply(value)));
  }

  public Codec<List<T>> list() {
    return new Codec<>(
        json -> json instanceof JsonArray array ? new ListView<>(array, this::required) : null,
        items -> items instanceof ListView<T> view ? view.json() : JsonArray.from(items, encode));
  }

  public Codec<Map<String, T>> map() {
    return new Codec<>(
        json -> json instanceof JsonObject object ? new MapView<>(object, this::required) : null,
        this::encodeAll);
  }

  public @Nullable T get(JsonObject owner, String key) {
    Json value = owner.get(key);
    return value == null || value == JsonNull.NULL ? null : decode.apply(value);
  }

  public T getOr(JsonObject owner, String key, T fallback) {
    T value = get(owner, key);
    return value == null ? fallback : value;
  }

  public JsonObject put(JsonObject owner, String key, @Nullable T value) {
    return value == null ? owner.without(key) : owner.with(key, encode.apply(value));
  }

  public JsonObject putUnlessEmpty(JsonObject owner, String key, T value) {
    Json encoded = encode.apply(value);
    return isEmpty(encoded) ? owner.without(key) : owner.with(key, encoded);
  }

  public JsonObject append(JsonObject owner, String key, T item) {
    return owner.with(key, owner.array(key).plus(encode.apply(item)));
  }

  public JsonObject editEach(JsonObject owner, String key, UnaryOperator<T> change) {
    return owner.get(key) instanceof JsonArray items
        ? owner.with(key, items.map(item -> encode.apply(change.apply(required(item)))))
        : owner;
  }

  public JsonObject putEntry(JsonObject owner, String key, String name, T value) {
    return owner.edit(key, map -> map.with(name, encode.apply(value)));
  }

  public static JsonObject removeEntry(JsonObject owner, String key, String name) {
    JsonObject rest = owner.object(key).without(name);
    return rest.isEmpty() ? owner.without(key) : owner.with(key, rest);
  }

  /// Whether a value is one that the API leaves out where zero means unset.
  public static boolean isEmpty(Json value) {
    return switch (value) {
      case JsonObject object -> object.isEmpty();
      case JsonArray array -> array.isEmpty();
      case JsonString(String text) -> text.isEmpty();
      case JsonNumber number -> number.doubleValue() == 0;
      case JsonBoolean bool -> !bool.value();
      case JsonNull _ -> true;
    };
  }

  private Json encodeAll(Map<String, T> entries) {
    if (entries instanceof MapView<T> view) {
      return view.json();
    }
    JsonObject.Builder object = new JsonObject.Builder();
    entries.forEach((name, value) -> object.put(name, encode.apply(value)));
    return object.build();
  }

  private T required(Json json) {
    T value = decode.apply(json);
    if (value == null) {
      throw new MalformedException(
          "a list or map holds " + json.typeName() + " where its schema allows none");
    }
    return value;
  }
}
