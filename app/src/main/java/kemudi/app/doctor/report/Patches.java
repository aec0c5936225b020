package kemudi.app.doctor.report;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;

/// Patches, and the commands that apply them.
public final class Patches {
  public static final Json REMOVE = JsonNull.NULL;

  private Patches() {}

  /// The value at a path of field names with dots between them.
  public static JsonObject at(String path, Json value) {
    String[] steps = path.split("\\.", 2);
    return JsonObject.of(steps[0], steps.length == 1 ? value : at(steps[1], value));
  }

  public static JsonObject without(String path) {
    return at(path, REMOVE);
  }

  /// The command for what cannot be edited, only made anew.
  public static String remake(Suspect object, JsonObject patch) {
    return String.join(
        " | ",
        object.kubectl("get", "-o", "json"),
        Shell.command(
            List.of(
                "kubectl", "patch", "--local", "-f", "-", "-o", "json", "-p", patch.toString())),
        "kubectl replace --force -f -");
  }

  public static JsonObject labels(Map<String, String> labels) {
    return JsonObject.from(
        labels.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, label -> Json.of(label.getValue()))));
  }

  /// The command that sets one field, given by its JSON pointer, or with `/-` adds to a list.
  public static String setting(Suspect object, String pointer, Json value) {
    return object.kubectl(
        "patch",
        "--type=json",
        "-p",
        JsonArray.of(JsonObject.of("op", "add").with("path", pointer).with("value", value))
            .toString());
  }

  public static String merging(Suspect object, JsonObject patch) {
    return object.kubectl("patch", "--type=merge", "-p", patch.toString());
  }
}
