package kemudi.app.daemon;

import java.util.List;
import java.util.stream.Collectors;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.server.keys.RotatingKey;

/// Answers [Question#KEYS].
record KeysDesk(List<RotatingKey> keys) {
  JsonObject answer(JsonObject request) {
    switch (request.string("action")) {
      case "rotate" -> named(request.string("name")).rotate();
      case "retire" -> named(request.string("name")).retire(request.has("force"));
      default -> {}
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
