package kemudi.server.api;

import java.util.Base64;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;

/// Where the next page of a list starts.
///
/// @param revision that of the first page, or 0 to go on with current data
/// @param after the last key of the page before, without the list's prefix
record ContinueToken(long revision, String after) {
  static ContinueToken parse(String text) {
    try {
      JsonObject token = JsonReader.readObject(Base64.getUrlDecoder().decode(text));
      if (token.string("after").isEmpty() || token.integer("rv") < 0) {
        throw new IllegalArgumentException("it names no place to continue from");
      }
      return new ContinueToken(token.integer("rv"), token.string("after"));
    } catch (IllegalArgumentException | MalformedException e) {
      throw ApiException.badRequest(
          "invalid continue token: continue key is not valid: " + e.getMessage());
    }
  }

  String text() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(JsonWriter.bytes(JsonObject.of("after", after).with("rv", revision)));
  }
}
