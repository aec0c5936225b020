package kemudi.app.daemon;

import java.util.List;
import java.util.stream.Collectors;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.server.keys.RotatingKey;
import kemudi.server.traffic.AuditLog;

/// Answers [Question#KEYS].
record KeysDesk(List<RotatingKey> keys, AuditLog audit) {
  JsonObject answer(JsonObject request) {
    String action = request.string("action");
    if (!action.equals("list")) {
      RotatingKey key = named(request.string("name"));
      if (action.equals("rotate")) {
        key.rotate();
      } else {
        key.retire(request.isTrue("force"));
      }
      audit.byCommand(action, "keys", key.name());
    }
    return JsonObject.of(
        "keys",
        new JsonArray(
            keys.stream()
                .flatMap(key -> key.versions().stream().map(version -> described(key, version)))
                .toList()));
  }

  private static Json described(RotatingKey key, RotatingKey.Version version) {
    return JsonObject.of("name", key.name())
        .with("id", version.id())
        .with("created", version.created().toString())
        .with("state", version.current() ? "current" : "old");
  }

  private RotatingKey named(String name) {
    return keys.stream()
        .filter(key -> key.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    "unknown-key",
                    "There is no key \"" + name + "\"",
                    "Name one of: "
                        + keys.stream().map(RotatingKey::name).collect(Collectors.joining(", "))
                        + "."));
  }
}
