package kemudi.server.patch;

import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;

/// JSON merge patch (RFC 7386): objects merge, `null` deletes, and anything else replaces.
public final class MergePatch {
  private MergePatch() {}

  public static JsonObject apply(JsonObject target, Json patch) {
    if (patch instanceof JsonObject changes) {
      return merge(target, changes);
    }
    throw ApiException.badRequest(
        "error decoding patch: a merge patch must be an object, not " + patch.typeName());
  }

  private static JsonObject merge(JsonObject target, JsonObject patch) {
    Edits edits = new Edits(target);
    patch.forEach(
        (key, value) ->
            edits.set(
                key,
                switch (value) {
                  case JsonNull _ -> null;
                  case JsonObject nested -> merge(target.object(key), nested);
                  default -> value;
                }));
    return edits.result();
  }
}
