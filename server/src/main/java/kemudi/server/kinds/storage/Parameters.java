package kemudi.server.kinds.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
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

  static long bytes(Map<String, String> parameters) {
    return parameters.entrySet().stream()
        .mapToLong(each -> (each.getKey() + each.getValue()).getBytes(UTF_8).length)
        .sum();
  }
}
