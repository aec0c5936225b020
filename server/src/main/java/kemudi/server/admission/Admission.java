package kemudi.server.admission;

import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;

/// One step of admission. Every step mutates, in order; then the kind validates; then every step
/// validates. A step refuses by throwing an `ApiException`. A write that loses a race is admitted
/// again.
public interface Admission {
  /// Returns the object, changed or not. Only called where the request has one.
  default JsonObject mutate(JsonObject object, AdmissionRequest request) {
    return object;
  }

  /// Judges the final object, which is null for a delete.
  default void validate(@Nullable JsonObject object, AdmissionRequest request) {}
}
