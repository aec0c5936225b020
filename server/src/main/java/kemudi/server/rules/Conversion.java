package kemudi.server.rules;

import java.util.List;
import kemudi.model.json.JsonObject;

/// Maps between the form in which a version of a kind is served and the one that is stored.
public interface Conversion {
  /// The resource under which the objects are stored, such as `events`, with its group if any.
  String groupResource();

  JsonObject toStored(JsonObject served);

  /// Whether an object would be stored differently today. Then even an update that changes nothing
  /// writes it, which is how objects are moved to a new storage version.
  default boolean isOutdated(JsonObject stored) {
    return false;
  }

  /// Takes many at a time because it may have to ask a webhook.
  List<JsonObject> fromStored(List<JsonObject> stored);
}
