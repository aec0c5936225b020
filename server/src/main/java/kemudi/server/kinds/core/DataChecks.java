package kemudi.server.kinds.core;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.json.JsonObject;
import kemudi.server.validation.FieldErrors;

/// What ConfigMaps and Secrets share: keys that become file names, a size limit, and immutability.
final class DataChecks {
  static final int LIMIT = 1 << 20;
  private static final Pattern KEY = Pattern.compile("[-._a-zA-Z0-9]+");

  private DataChecks() {}

  static void keys(Set<String> keys, FieldErrors errors) {
    for (String key : keys) {
      FieldErrors at = errors.key(key);
      at.require(key.length() <= 253, key, "must be no more than 253 characters");
      at.require(
          KEY.matcher(key).matches(),
          key,
          "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')");
      if (key.equals(".") || key.equals("..")) {
        at.invalid(key, "must not be '" + key + "'");
      } else {
        at.require(!key.startsWith(".."), key, "must not start with '..'");
      }
    }
  }

  static long size(Map<String, byte[]> data) {
    return data.values().stream().mapToLong(value -> value.length).sum();
  }

  static void immutable(
      JsonObject object, JsonObject old, List<String> fields, FieldErrors errors) {
    if (old.isTrue("immutable")) {
      Stream.concat(Stream.of("immutable"), fields.stream())
          .filter(field -> !Objects.equals(object.get(field), old.get(field)))
          .forEach(
              field -> errors.at(field).forbidden("field is immutable when `immutable` is set"));
    }
  }
}
