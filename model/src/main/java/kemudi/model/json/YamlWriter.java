package kemudi.model.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Writes a tree as block-style YAML that reads back as the same tree.
public final class YamlWriter {
  private static final Pattern BARE = Pattern.compile("[A-Za-z/][\\w./@+=-]*+(:[\\w./@+=-]++)*+");

  /// White space at the start, at a line's end or as a last line, and what is not printed.
  private static final Pattern UNSEEN =
      Pattern.compile(
          "\\A\\s|[ \\t](\\n|\\z)|\\n\\n\\z|[\\p{C}\\p{Zl}\\p{Zp}\\x{10000}-\\x{10ffff}&&[^\\n\\t]]");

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
        List<String> inner = literal(item).orElseGet(() -> lines(item));
        addUnder("- " + inner.getFirst(), inner, lines);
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
      lines(value).forEach(line -> lines.add(value instanceof JsonArray ? line : indented(line)));
    } else {
      List<String> inner = literal(value).orElseGet(() -> lines(value));
      addUnder(key + ": " + inner.getFirst(), inner, lines);
    }
  }

  /// Adds `head` in place of the first of `inner`, and the rest beneath it.
  private static void addUnder(String head, List<String> inner, List<String> lines) {
    lines.add(head);
    inner.stream().skip(1).map(YamlWriter::indented).forEach(lines::add);
  }

  private static String indented(String line) {
    return line.isEmpty() ? line : "  " + line;
  }

  /// A text of several lines as a person would write it, unless that would hide something of it.
  private static Optional<List<String>> literal(Json value) {
    if (!(value instanceof JsonString(String text))
        || !text.contains("\n")
        || UNSEEN.matcher(text).find()) {
      return Optional.empty();
    }
    return Optional.of(
        Stream.concat(Stream.of(text.endsWith("\n") ? "|" : "|-"), text.lines()).toList());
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
