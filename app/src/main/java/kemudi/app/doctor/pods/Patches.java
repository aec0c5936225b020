package kemudi.app.doctor.pods;

import java.util.List;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Suspect;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;

/// Pieces of strategic merge patches.
final class Patches {
  static final Json REMOVE = JsonNull.NULL;

  private Patches() {}

  /// The value at a path of field names with dots between them.
  static JsonObject at(String path, Json value) {
    String[] steps = path.split("\\.", 2);
    return JsonObject.of(steps[0], steps.length == 1 ? value : at(steps[1], value));
  }

  static JsonObject without(String path) {
    return at(path, REMOVE);
  }

  /// The command for what cannot be edited, only made anew.
  static String remake(Suspect object, JsonObject patch) {
    return String.join(
        " | ",
        object.kubectl("get", "-o", "json"),
        Shell.command(
            List.of(
                "kubectl", "patch", "--local", "-f", "-", "-o", "json", "-p", patch.toString())),
        "kubectl replace --force -f -");
  }
}
