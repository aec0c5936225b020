package kemudi.server.controllers.autoscaling;

import java.util.Optional;
import kemudi.model.json.JsonObject;

/// The API groups that other servers serve through an APIService.
@FunctionalInterface
public interface Extensions {
  /// Gets an escaped path and query below a group's version. Empty if no APIService has that
  /// version; throws an `ApiException` if its server fails.
  Optional<JsonObject> get(String group, String version, String target);
}
