package kemudi.model.json;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// Writes a tree as block-style YAML that reads back as the same tree.
public final class YamlWriter {
  private static final Pattern BARE = Pattern.compile("[A-Za-z/][\\w./@+=-]*+(:[\\w./@+=-]++)*+");

  /// YAML wants a `?` before a key of more than 1024 characters.
  private static final int LONGEST_PLAIN_KEY = 1000;

  private YamlWriter() {}

  public static String text(Json value) {
    return String.join("\n", lines(value)) + "\n";
  }

  private static List<String> lines(Json value) {
    List<String> lines = new ArrayList<>();
    if (!isBlock(value)) {
      lines.add(value instanceof JsonString(String text) ? string(text) : value.toString());
    } else if (value instanceof JsonObject object) {
      object.forEach((key, inner) -> addEntry(string(key), inner, lines));
    } else {
      for (Json item : (JsonArray) value) {
        List<String> inner = lines(item);
        for (int i = 0; i < inner.size(); i++) {
          lines.add((i == 0 ? "- " : "  ") + inner.get(i));
        }
      }
    }
    return lines;
  }

  private static void addEntry(String key, Json value, List<String> lines) {
    if (key.length() > LONGEST_PLAIN_KEY) {
      lines.add("? " + key);
      addEntry("", value, lines);
    } else if (isBlock(value)) {
      lines.add(key + ":");
      lines(value).forEach(line -> lines.add(value instanceof JsonArray ? line : "  " + line));
    } else {
      lines.add(key + ": " + lines(value).getFirst());
    }
  }

  private static boolean isBlock(Json value) {
    return (value instanceof JsonObject object && !object.isEmpty())
        || (value instanceof JsonArray array && !array.isEmpty());
  }

  private static String string(String text) {
    if (BARE.matcher(text).matches() && YamlScalars.resolve(text) instanceof JsonString) {
      return text;
    }
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .forEach(
            c -> {
              if (c == '"' || c == '\\') {
                quoted.append('\\').appendCodePoint(c);
              } else if ((c >= ' ' && c <= '~') || Character.isLetterOrDigit(c)) {
                quoted.appendCodePoint(c);
              } else {
                quoted.append(c == '\n' ? "\\n" : "\\U%08x".formatted(c));
              }
            });
    return quoted.append('"').toString();
  }
}
