package kemudi.server.patch;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;

/// Changes to the keys of one object, made together so that a wide patch is not quadratic.
final class Edits {
  private final JsonObject original;
  private final Map<String, Optional<Json>> changes = new HashMap<>();

  Edits(JsonObject original) {
    this.original = original;
  }

  @Nullable Json get(String key) {
    Optional<Json> changed = changes.get(key);
    return changed == null ? original.get(key) : changed.orElse(null);
  }

  /// Sets a key, or with null removes it.
  void set(String key, @Nullable Json value) {
    if (!Objects.equals(get(key), value)) {
      changes.put(key, Optional.ofNullable(value));
    }
  }

  /// The changed object, which is the original itself if nothing differs.
  JsonObject result() {
    if (changes.isEmpty()) {
      return original;
    }
    JsonObject.Builder result = new JsonObject.Builder();
    original.forEach(
        (key, value) -> {
          if (!changes.containsKey(key)) {
            result.put(key, value);
          }
        });
    changes.forEach((key, value) -> value.ifPresent(present -> result.put(key, present)));
    return result.build();
  }
}
