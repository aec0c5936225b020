package kemudi.app.dashboard;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;

/// Reads pasted YAML as `kubectl apply` would.
final class Manifests {
  private Manifests() {}

  /// The objects of every document, with the items of a List in its place.
  static JsonArray objects(byte[] yaml) {
    List<String> duplicates = new ArrayList<>();
    List<Json> documents = YamlReader.readAll(yaml, duplicates::add);
    if (!duplicates.isEmpty()) {
      throw ApiException.badRequest(
          "The key " + duplicates.getFirst() + " is given twice. Remove one of them.");
    }
    List<Json> objects = new ArrayList<>();
    for (int i = 0; i < documents.size(); i++) {
      collect(documents.get(i), "Document " + (i + 1), objects);
    }
    return new JsonArray(objects);
  }

  private static void collect(Json value, String place, List<Json> objects) {
    if (!(value instanceof JsonObject object)
        || object.string("apiVersion").isEmpty()
        || object.string("kind").isEmpty()) {
      throw ApiException.badRequest(
          place + " is no Kubernetes object. Give it an apiVersion and a kind.");
    }
    if (object.string("kind").endsWith("List") && object.get("items") instanceof JsonArray items) {
      for (int i = 0; i < items.size(); i++) {
        collect(items.get(i), place + ", item " + (i + 1), objects);
      }
    } else {
      objects.add(object);
    }
  }
}
