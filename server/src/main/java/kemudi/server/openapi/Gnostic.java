package kemudi.server.openapi;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.json.YamlWriter;
import org.jspecify.annotations.Nullable;

/// Encodes an OpenAPI v2 document as the protobuf messages of gnostic's `openapi.v2` package, which
/// is the only form in which Go clients fetch it. The numbers are those messages' field numbers.
final class Gnostic {
  private static final List<String> METHODS =
      List.of("get", "put", "post", "delete", "options", "head", "patch");
  private static final int FIRST_METHOD = 2;

  private Gnostic() {}

  static byte[] encode(JsonObject document) {
    JsonObject info = document.object("info");
    return new Message()
        .copy(1, document, "swagger")
        .add(2, new Message().copy(1, info, "title").copy(2, info, "version"))
        .add(8, new Message().named(2, document.object("paths"), Gnostic::pathItem))
        .add(9, new Message().named(1, document.object("definitions"), Gnostic::schema))
        .bytes();
  }

  private static Message pathItem(JsonObject item) {
    Message message = new Message();
    for (int i = 0; i < METHODS.size(); i++) {
      message.addIfPresent(FIRST_METHOD + i, item.get(METHODS.get(i)), Gnostic::operation);
    }
    return parameters(message, 9, item);
  }

  private static Message operation(JsonObject operation) {
    Message message =
        new Message()
            .copy(1, operation, "tags")
            .copy(5, operation, "operationId")
            .copy(6, operation, "produces")
            .copy(7, operation, "consumes");
    return parameters(message, 8, operation)
        .add(9, new Message().named(1, operation.object("responses"), Gnostic::response))
        .extensions(13, operation);
  }

  private static Message response(JsonObject response) {
    return Message.of(
        1,
        new Message()
            .copy(1, response, "description")
            .addIfPresent(2, response.get("schema"), schema -> Message.of(1, schema(schema))));
  }

  private static Message parameters(Message message, int number, JsonObject owner) {
    owner
        .array("parameters")
        .objects()
        .forEach(each -> message.add(number, Message.of(1, parameter(each))));
    return message;
  }

  private static Message parameter(JsonObject parameter) {
    if (parameter.string("in").equals("body")) {
      return Message.of(
          1,
          new Message()
              .copy(2, parameter, "name")
              .copy(3, parameter, "in")
              .copy(4, parameter, "required")
              .add(5, schema(parameter.object("schema"))));
    }
    boolean inPath = parameter.string("in").equals("path");
    Message described =
        new Message()
            .copy(1, parameter, "required")
            .copy(2, parameter, "in")
            .copy(3, parameter, "description")
            .copy(4, parameter, "name")
            .copy(inPath ? 5 : 6, parameter, "type");
    return Message.of(2, Message.of(inPath ? 4 : 3, described));
  }

  private static Message schema(JsonObject schema) {
    Message message =
        new Message()
            .copy(1, schema, "$ref")
            .copy(2, schema, "format")
            .copy(3, schema, "title")
            .copy(4, schema, "description")
            .real(6, schema, "multipleOf")
            .real(7, schema, "maximum")
            .copy(8, schema, "exclusiveMaximum")
            .real(9, schema, "minimum")
            .copy(10, schema, "exclusiveMinimum")
            .copy(11, schema, "maxLength")
            .copy(12, schema, "minLength")
            .copy(13, schema, "pattern")
            .copy(14, schema, "maxItems")
            .copy(15, schema, "minItems")
            .copy(16, schema, "uniqueItems")
            .copy(17, schema, "maxProperties")
            .copy(18, schema, "minProperties")
            .copy(19, schema, "required");
    schema.array("enum").forEach(value -> message.add(20, any(value)));
    if (schema.get("additionalProperties") instanceof JsonBoolean) {
      message.add(21, new Message().copy(2, schema, "additionalProperties"));
    }
    message.addIfPresent(
        21, schema.get("additionalProperties"), values -> Message.of(1, schema(values)));
    if (schema.has("type")) {
      message.add(22, new Message().copy(1, schema, "type"));
    }
    return message
        .addIfPresent(23, schema.get("items"), items -> Message.of(1, schema(items)))
        .addIfPresent(
            25, schema.get("properties"), all -> new Message().named(1, all, Gnostic::schema))
        .extensions(31, schema);
  }

  /// A value of any type travels as YAML text.
  private static Message any(Json value) {
    return new Message().scalar(2, Json.of(YamlWriter.text(value)));
  }

  /// A protobuf message that is being written.
  private static final class Message {
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final CodedOutputStream out = CodedOutputStream.newInstance(written, 0);

    @FunctionalInterface
    private interface Write {
      void run() throws IOException;
    }

    static Message of(int number, Message only) {
      return new Message().add(number, only);
    }

    Message add(int number, Message nested) {
      return write(() -> out.writeByteArray(number, nested.bytes()));
    }

    Message addIfPresent(int number, @Nullable Json value, Function<JsonObject, Message> encode) {
      return value instanceof JsonObject object ? add(number, encode.apply(object)) : this;
    }

    /// Writes an object's entries as repeated pairs of a name and a value.
    Message named(int number, JsonObject entries, Function<JsonObject, Message> encode) {
      entries.keys().forEach(name -> pair(number, name, encode.apply(entries.object(name))));
      return this;
    }

    Message extensions(int number, JsonObject owner) {
      owner.forEach(
          (name, value) -> {
            if (name.startsWith("x-")) {
              pair(number, name, any(value));
            }
          });
      return this;
    }

    private void pair(int number, String name, Message value) {
      add(number, new Message().scalar(1, Json.of(name)).add(2, value));
    }

    /// Writes a text, a boolean, a whole number or a list of them, if the owner has it.
    Message copy(int number, JsonObject owner, String key) {
      return scalar(number, owner.get(key));
    }

    Message real(int number, JsonObject owner, String key) {
      return owner.get(key) instanceof JsonNumber value
          ? write(() -> out.writeDouble(number, value.doubleValue()))
          : this;
    }

    Message scalar(int number, @Nullable Json value) {
      switch (value) {
        case JsonString(String text) -> write(() -> out.writeString(number, text));
        case JsonBoolean bool -> write(() -> out.writeBool(number, bool.value()));
        case JsonNumber whole -> write(() -> out.writeInt64(number, whole.longValue()));
        case JsonArray array -> array.forEach(item -> scalar(number, item));
        case null, default -> {}
      }
      return this;
    }

    byte[] bytes() {
      write(out::flush);
      return written.toByteArray();
    }

    private Message write(Write step) {
      try {
        step.run();
        return this;
      } catch (IOException e) {
        throw new UncheckedIOException(e); // memory does not fail so
      }
    }
  }
}
