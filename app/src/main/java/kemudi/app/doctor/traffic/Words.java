package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// The phrases and commands that findings share.
final class Words {
  private static final int MOST_LISTED = 6;

  private Words() {}

  /// Such as `a, b and c`.
  static String list(Stream<?> items) {
    List<String> all = items.map(Object::toString).distinct().toList();
    if (all.size() > MOST_LISTED) {
      return String.join(", ", all.subList(0, MOST_LISTED))
          + " and "
          + (all.size() - MOST_LISTED)
          + " more";
    }
    return all.size() < 2
        ? String.join("", all)
        : String.join(", ", all.subList(0, all.size() - 1)) + " and " + all.getLast();
  }

  static String labels(Map<String, String> labels) {
    return new TreeMap<>(labels)
        .entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
  }

  static JsonObject json(Map<String, String> labels) {
    return JsonObject.from(
        labels.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, label -> Json.of(label.getValue()))));
  }

  /// The command that sets one field, given by its JSON pointer, or with `/-` adds to a list.
  static String setting(Suspect object, String pointer, Json value) {
    return object.kubectl(
        "patch",
        "--type=json",
        "-p",
        JsonArray.of(JsonObject.of("op", "add").with("path", pointer).with("value", value))
            .toString());
  }

  static String merging(Suspect object, JsonObject patch) {
    return object.kubectl("patch", "--type=merge", "-p", patch.toString());
  }
}
