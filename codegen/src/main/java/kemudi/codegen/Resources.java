package kemudi.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/// Reads the generator's inputs from the class path.
final class Resources {
  static final JsonMapper JSON = new JsonMapper();

  private Resources() {}

  static JsonNode json(String name) {
    return JSON.readTree(text(name));
  }

  /// The words of each line that is neither blank nor a comment.
  static List<List<String>> table(String name) {
    return text(name)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> List.of(line.split(" +")))
        .toList();
  }

  static String text(String name) {
    try (InputStream in = requireNonNull(Resources.class.getResourceAsStream("/" + name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
