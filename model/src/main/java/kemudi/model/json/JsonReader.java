package kemudi.model.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;

/// Reads JSON text into a tree. Every failure is a [MalformedException].
public final class JsonReader {
  static final JsonFactory FACTORY = new JsonFactory();

  /// How many repeated keys are reported. A path can be long, so spelling out all could take hours.
  static final int MAX_DUPLICATES = 100;

  private int duplicatesSeen;
  private final JsonParser parser;
  private final Consumer<String> duplicates;

  private JsonReader(JsonParser parser, Consumer<String> duplicates) {
    this.parser = parser;
    this.duplicates = duplicates;
  }

  public static Json read(String text) {
    return read(text.getBytes(UTF_8));
  }

  public static Json read(byte[] bytes) {
    return read(bytes, _ -> {});
  }

  /// Of a key that is given twice the last value counts, and `duplicates` hears its path.
  public static Json read(byte[] bytes, Consumer<String> duplicates) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), bytes)) {
      Json value = new JsonReader(parser, duplicates).value(parser.nextToken(), 1);
      if (parser.nextToken() != null) {
        throw new MalformedException("invalid JSON: more text follows the first value");
      }
      return value;
    } catch (JacksonException e) {
      TokenStreamLocation at = e.getLocation();
      String where =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      throw new MalformedException("invalid JSON" + where + ": " + e.getOriginalMessage(), e);
    }
  }

  public static JsonObject readObject(String text) {
    return readObject(text.getBytes(UTF_8));
  }

  public static JsonObject readObject(byte[] bytes) {
    return expectObject(read(bytes));
  }

  /// The value as an object, or a [MalformedException] that says what it is instead.
  public static JsonObject expectObject(Json value) {
    if (value instanceof JsonObject object) {
      return object;
    }
    throw new MalformedException("expected an object but found " + value.typeName());
  }

  private Json value(@Nullable JsonToken token, int depth) {
    if (depth > Json.MAX_DEPTH) {
      throw MalformedException.tooDeep();
    }
    return switch (requireNonNullElse(token, JsonToken.NOT_AVAILABLE)) {
      case START_OBJECT -> object(depth);
      case START_ARRAY -> array(depth);
      case VALUE_STRING -> Json.of(parser.getString());
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? real()
              : Json.of(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> real();
      case VALUE_TRUE -> JsonBoolean.TRUE;
      case VALUE_FALSE -> JsonBoolean.FALSE;
      case VALUE_NULL -> JsonNull.NULL;
      default -> throw new MalformedException("invalid JSON: unexpected end of input");
    };
  }

  private Json real() {
    double value = parser.getDoubleValue();
    if (!Double.isFinite(value)) {
      throw new MalformedException(
          "invalid JSON: the number " + parser.getString() + " is too large");
    }
    return new JsonNumber(value);
  }

  private JsonObject object(int depth) {
    JsonObject.Builder object = new JsonObject.Builder();
    for (String key = parser.nextName(); key != null; key = parser.nextName()) {
      if (!object.put(key, value(parser.nextToken(), depth + 1))
          && duplicatesSeen++ < MAX_DUPLICATES) {
        duplicates.accept(path(parser.streamReadContext()));
      }
    }
    return object.build();
  }

  private JsonArray array(int depth) {
    List<Json> items = new ArrayList<>();
    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      items.add(value(token, depth + 1));
    }
    return items.isEmpty() ? JsonArray.EMPTY : new JsonArray(items);
  }

  private static String path(TokenStreamContext context) {
    Deque<Object> steps = new ArrayDeque<>();
    for (TokenStreamContext at = context; !at.inRoot(); at = at.getParent()) {
      steps.addFirst(at.inArray() ? at.getCurrentIndex() : at.currentName());
    }
    return pathText(steps);
  }

  /// Keys and indexes as messages show them, such as `spec.ports[0].name`.
  static String pathText(Iterable<Object> steps) {
    StringBuilder text = new StringBuilder();
    for (Object step : steps) {
      text.append(step instanceof Integer ? "[" + step + "]" : (text.isEmpty() ? "" : ".") + step);
    }
    return text.toString();
  }
}
