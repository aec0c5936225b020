package kemudi.server.kinds.templates;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonString;
import kemudi.model.json.MalformedException;

/// Puts the values of one template's parameters into its objects. A value is never read again for
/// further references.
final class Substitution {
  private static final Pattern TEXT = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern VALUE = Pattern.compile("\\$\\{\\{(\\w+)}}");

  /// A small template can name a long value many times.
  private static final int MOST_CHARACTERS = 8 << 20;

  private final Map<String, String> values;
  private long added;

  Substitution(Map<String, String> values) {
    this.values = values;
  }

  static boolean hasReference(String text) {
    return TEXT.matcher(text).find();
  }

  /// Replaces each `${NAME}` of a known parameter.
  String in(String text) {
    return TEXT.matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement(valueOf(match.group(1)).orElse(match.group())));
  }

  /// Also replaces a text that is just `${{NAME}}` by the value read as JSON, if it is JSON.
  Json in(Json json) {
    return switch (json) {
      case JsonObject object -> {
        Map<String, Json> entries = new HashMap<>();
        object.forEach((key, value) -> entries.put(in(key), in(value)));
        yield JsonObject.from(entries);
      }
      case JsonArray array -> array.map(this::in);
      case JsonString(String text) -> {
        Matcher whole = VALUE.matcher(text);
        yield whole.matches()
            ? valueOf(whole.group(1)).map(Substitution::parsed).orElse(json)
            : Json.of(in(text));
      }
      default -> json;
    };
  }

  private Optional<String> valueOf(String name) {
    added += values.getOrDefault(name, "").length();
    if (added > MOST_CHARACTERS) {
      throw ApiException.tooLarge(
          "the parameters would add more than " + MOST_CHARACTERS + " characters to the template");
    }
    return Optional.ofNullable(values.get(name));
  }

  private static Json parsed(String value) {
    try {
      return JsonReader.read(value);
    } catch (MalformedException _) {
      return Json.of(value);
    }
  }
}
