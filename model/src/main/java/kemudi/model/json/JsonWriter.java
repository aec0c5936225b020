package kemudi.model.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;

/// Writes a tree as compact JSON.
public final class JsonWriter {
  /// An API object opens with these keys, as upstream's do; all others follow in sorted order.
  private static final List<String> LEADING = List.of("kind", "apiVersion", "metadata");

  private JsonWriter() {}

  public static String text(Json value) {
    return new String(bytes(value), UTF_8);
  }

  /// With a line feed at its end.
  public static byte[] line(Json value) {
    byte[] bytes = bytes(value);
    byte[] line = Arrays.copyOf(bytes, bytes.length + 1);
    line[bytes.length] = '\n';
    return line;
  }

  public static byte[] bytes(Json value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    try (JsonGenerator out =
        JsonReader.FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
      if (value instanceof JsonObject object) {
        writeObject(object, LEADING, out);
      } else {
        write(value, out);
      }
    }
    return bytes.toByteArray();
  }

  private static void write(Json value, JsonGenerator out) {
    switch (value) {
      case JsonObject object -> writeObject(object, List.of(), out);
      case JsonArray array -> {
        out.writeStartArray();
        for (int i = 0; i < array.size(); i++) {
          write(array.get(i), out);
        }
        out.writeEndArray();
      }
      case JsonString(String text) -> out.writeString(text);
      case JsonNumber number -> out.writeNumber(number.toString());
      case JsonBoolean bool -> out.writeBoolean(bool.value());
      case JsonNull _ -> out.writeNull();
    }
  }

  private static void writeObject(JsonObject object, List<String> leading, JsonGenerator out) {
    out.writeStartObject();
    for (String key : leading) {
      Json value = object.get(key);
      if (value != null) {
        write(value, out.writeName(key));
      }
    }
    for (int i = 0; i < object.size(); i++) {
      if (!leading.contains(object.keyAt(i))) {
        write(object.valueAt(i), out.writeName(object.keyAt(i)));
      }
    }
    out.writeEndObject();
  }
}
