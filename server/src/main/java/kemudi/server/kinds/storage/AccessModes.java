package kemudi.server.kinds.storage;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/// Access modes as tables show them.
final class AccessModes {
  private static final List<Map.Entry<String, String>> ABBREVIATIONS =
      List.of(
          Map.entry("ReadWriteOnce", "RWO"),
          Map.entry("ReadOnlyMany", "ROX"),
          Map.entry("ReadWriteMany", "RWX"),
          Map.entry("ReadWriteOncePod", "RWOP"));

  private AccessModes() {}

  static String abbreviated(List<String> modes) {
    return ABBREVIATIONS.stream()
        .filter(mode -> modes.contains(mode.getKey()))
        .map(Map.Entry::getValue)
        .collect(joining(","));
  }
}
