package kemudi.server.kinds.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Objects;
import kemudi.model.view.View;
import kemudi.server.validation.FieldErrors;

/// Checks the parameters that a class hands to its driver.
final class Parameters {
  private static final int MOST = 512;
  private static final int MOST_BYTES = 256 << 10;

  private Parameters() {}

  static void validate(Map<String, String> parameters, FieldErrors errors) {
    if (parameters.size() > MOST) {
      errors.tooLong(MOST);
      return;
    }
    errors.require(!parameters.containsKey(""), "", "field can not be empty.");
    if (bytes(parameters) > MOST_BYTES) {
      errors.tooLong(MOST_BYTES);
    }
  }

  /// A class's driver and what is handed to it may not change.
  static void requireKept(View now, View old, FieldErrors errors, String... fields) {
    for (String field : fields) {
      if (!Objects.equals(now.json().get(field), old.json().get(field))) {
        errors.at(field).forbidden("updates to " + field + " are forbidden.");
      }
    }
  }

  static long bytes(Map<String, String> parameters) {
    return parameters.entrySet().stream()
        .mapToLong(each -> (each.getKey() + each.getValue()).getBytes(UTF_8).length)
        .sum();
  }
}
