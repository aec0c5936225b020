package kemudi.model.schema;

import com.google.protobuf.ByteString;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.schema.Schema.Field;
import kemudi.model.schema.Schema.Scalar;
import kemudi.model.schema.Schema.Struct;
import kemudi.model.value.Times;

/// Reads Kubernetes' protobuf encoding, which typed Go clients send, into the tree that the same
/// object would have as JSON. Go writes zeros for unset fields, so the result still needs the
/// [Normalizer]. Every failure is a [MalformedException].
public final class ProtobufReader {
  public static final String CONTENT_TYPE = "application/vnd.kubernetes.protobuf";
  private static final ByteString MAGIC = ByteString.copyFromUtf8("k8s\0");

  private ProtobufReader() {}

  /// Reads an envelope that holds a `type`. The result has the envelope's `apiVersion` and `kind`,
  /// and nothing else if that kind is another.
  public static JsonObject read(byte[] body, Struct type) {
    ByteString bytes = ByteString.copyFrom(body);
    if (!bytes.startsWith(MAGIC)) {
      throw new MalformedException("invalid protobuf: the body does not start with \"k8s\\0\"");
    }
    ProtobufMessage envelope = ProtobufMessage.parse(bytes.substring(MAGIC.size()));
    ProtobufMessage typeMeta = envelope.message(1);
    String kind = typeMeta.string(2);
    JsonObject object =
        kind.isEmpty() || kind.equals(type.simpleName())
            ? struct(envelope.message(2), type, 1)
            : JsonObject.EMPTY;
    return object.with("apiVersion", typeMeta.string(1)).with("kind", kind);
  }

  private static JsonObject struct(ProtobufMessage message, Struct type, int depth) {
    if (depth > Json.MAX_DEPTH / 2) { // a list or map adds a level of JSON to each message
      throw MalformedException.tooDeep();
    }
    JsonObject.Builder object = new JsonObject.Builder();
    Map<List<Integer>, ProtobufMessage> inlined = new HashMap<>();
    for (Field field : type.fields()) {
      List<Integer> numbers = field.numbers();
      if (numbers.isEmpty()) {
        continue;
      }
      ProtobufMessage holder =
          numbers.size() == 1
              ? message
              : inlined.computeIfAbsent(
                  numbers.subList(0, numbers.size() - 1), path -> descend(message, path));
      if (holder.has(numbers.getLast())) {
        object.put(field.name(), field(holder, numbers.getLast(), field.schema(), depth));
      }
    }
    return object.build();
  }

  private static ProtobufMessage descend(ProtobufMessage message, List<Integer> path) {
    return path.isEmpty()
        ? message
        : descend(message.message(path.getFirst()), path.subList(1, path.size()));
  }

  private static Json field(ProtobufMessage holder, int number, Schema schema, int depth) {
    if (schema instanceof Schema.ListOf list) {
      return isInteger(list.items())
          ? JsonArray.from(holder.allIntegers(number), each -> Json.of(each))
          : JsonArray.from(holder.allBytes(number), each -> value(each, list.items(), depth));
    }
    if (schema instanceof Schema.MapOf map) {
      JsonObject.Builder object = new JsonObject.Builder();
      for (ByteString bytes : holder.allBytes(number)) {
        ProtobufMessage entry = ProtobufMessage.parse(bytes);
        // A map cannot hold a repeated field, so a list there has a message around it.
        boolean wrapped = map.values() instanceof Schema.ListOf;
        object.put(
            entry.string(1),
            field(wrapped ? entry.message(2) : entry, wrapped ? 1 : 2, map.values(), depth));
      }
      return object.build();
    }
    if (isInteger(schema)) {
      return Json.of(holder.integer(number));
    }
    if (schema == Scalar.BOOLEAN) {
      return Json.of(holder.integer(number) != 0);
    }
    if (schema == Scalar.DOUBLE) {
      double real = holder.real(number);
      if (!Double.isFinite(real)) {
        throw new MalformedException("invalid protobuf: field " + number + " is " + real);
      }
      return new JsonNumber(real);
    }
    return value(holder.bytes(number), schema, depth);
  }

  private static boolean isInteger(Schema schema) {
    return schema == Scalar.INT32 || schema == Scalar.INT64;
  }

  /// A value that travels as a run of bytes.
  private static Json value(ByteString bytes, Schema schema, int depth) {
    if (schema == Scalar.STRING) {
      return Json.of(bytes.toStringUtf8());
    }
    if (schema == Scalar.BYTES) {
      return Json.of(Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }
    ProtobufMessage message = ProtobufMessage.parse(bytes);
    return switch (schema) {
      case Struct type -> struct(message, type, depth + 1);
      case Schema.Any _ ->
          message.bytes(1).isEmpty()
              ? JsonNull.NULL
              : JsonReader.read(message.bytes(1).toByteArray());
      case Schema.SchemaOr either -> schemaOr(message, either, depth + 1);
      case Scalar.QUANTITY -> Json.of(message.has(1) ? message.string(1) : "0");
      case Scalar.INT_OR_STRING ->
          message.integer(1) == 0 ? Json.of(message.integer(2)) : Json.of(message.string(3));
      case Scalar.TIME, Scalar.MICRO_TIME -> bytes.isEmpty() ? JsonNull.NULL : time(message);
      default -> throw new IllegalStateException("no built-in type nests " + schema + " here");
    };
  }

  private static Json schemaOr(ProtobufMessage message, Schema.SchemaOr either, int depth) {
    Struct type = either.schema();
    return switch (either.alternative()) {
      case BOOLEAN ->
          message.has(2)
              ? struct(message.message(2), type, depth)
              : Json.of(message.integer(1) != 0);
      case ARRAY ->
          message.has(1)
              ? struct(message.message(1), type, depth)
              : JsonArray.from(message.allBytes(2), each -> value(each, type, depth));
      case STRINGS ->
          message.has(1)
              ? struct(message.message(1), type, depth)
              : JsonArray.from(message.allBytes(2), each -> Json.of(each.toStringUtf8()));
    };
  }

  private static Json time(ProtobufMessage message) {
    try {
      return Json.of(Times.micros(Instant.ofEpochSecond(message.integer(1), message.integer(2))));
    } catch (DateTimeException | ArithmeticException e) {
      throw new MalformedException("invalid protobuf: a time is out of range", e);
    }
  }
}
