package kemudi.server.admission.podsecurity;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.build.BuildPods;
import kemudi.server.validation.FieldErrors;

/// What a namespace's labels ask for.
record NamespacePolicy(Map<String, String> labels) {
  private static final String PREFIX = "pod-security.kubernetes.io/";
  private static final Pattern VERSION = Pattern.compile("latest|v1\\.(0|[1-9]\\d{0,8})");

  /// A level that cannot be read is enforced as the strictest.
  Standard enforce() {
    return standard(
        "enforce",
        labels.containsKey(PREFIX + "enforce")
            ? Standard.Level.RESTRICTED
            : Standard.Level.PRIVILEGED);
  }

  boolean trustsBuilds() {
    return "true".equals(labels.get(BuildPods.TRUSTED));
  }

  Standard audit() {
    return standard("audit", Standard.Level.PRIVILEGED);
  }

  /// Without a level of its own it follows what is enforced, so that a Deployment whose pods will
  /// be refused says so at once.
  Standard warn() {
    if (labels.containsKey(PREFIX + "warn") || level("enforce").isEmpty()) {
      return standard("warn", Standard.Level.PRIVILEGED);
    }
    return new Standard(
        enforce().level(),
        version(labels.containsKey(PREFIX + "warn-version") ? "warn" : "enforce"));
  }

  FieldErrors errors() {
    FieldErrors errors = new FieldErrors();
    FieldErrors at = errors.at("metadata", "labels");
    for (String mode : List.of("enforce", "audit", "warn")) {
      String level = labels.get(PREFIX + mode);
      at.key(PREFIX + mode)
          .require(
              level == null || level(mode).isPresent(),
              level,
              "must be one of privileged, baseline, restricted");
      String version = labels.getOrDefault(PREFIX + mode + "-version", Standard.LATEST);
      at.key(PREFIX + mode + "-version")
          .require(VERSION.matcher(version).matches(), version, "must be \"latest\" or \"v1.x\"");
    }
    return errors;
  }

  private Standard standard(String mode, Standard.Level fallback) {
    return new Standard(level(mode).orElse(fallback), version(mode));
  }

  private Optional<Standard.Level> level(String mode) {
    return Stream.of(Standard.Level.values())
        .filter(level -> level.toString().equals(labels.get(PREFIX + mode)))
        .findFirst();
  }

  private String version(String mode) {
    String version = labels.getOrDefault(PREFIX + mode + "-version", "");
    return VERSION.matcher(version).matches() ? version : Standard.LATEST;
  }
}
