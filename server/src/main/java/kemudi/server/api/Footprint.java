package kemudi.server.api;

import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.json.MalformedException;

/// Measures a tree without encoding it, so that nothing is stored that could not be read back.
final class Footprint {
  private Footprint() {}

  static void requireWithin(JsonObject object, int limit) {
    if (size(object, 1) > limit) {
      throw ApiException.tooLarge("a stored object may have at most " + limit + " bytes");
    }
  }

  /// About the length as JSON text: escapes and the digits of numbers are not counted.
  private static long size(Json value, int depth) {
    // Lists, watch events and admission reviews each wrap an object in a few more levels.
    if (depth > Json.MAX_DEPTH - 4) {
      throw ApiException.badRequest(
          MalformedException.tooDeep().getMessage() + ", counting its managedFields");
    }
    long size = 2;
    if (value instanceof JsonObject object) {
      for (int i = 0; i < object.size(); i++) {
        size += object.keyAt(i).length() + 3 + size(object.valueAt(i), depth + 1);
      }
    } else if (value instanceof JsonArray array) {
      for (Json item : array) {
        size += size(item, depth + 1);
      }
    } else if (value instanceof JsonString(String text)) {
      size += text.length();
    }
    return size;
  }
}
