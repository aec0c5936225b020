package kemudi.model.settings;

import java.util.Locale;

/// The clients to which discovery shows the old and the OpenShift API groups.
public enum Audience {
  /// `kubectl` and `oc`.
  COMMANDS,
  ALL,
  NONE;

  static Audience parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "kubectl-and-oc" -> COMMANDS;
      case "all" -> ALL;
      case "none" -> NONE;
      default ->
          throw new IllegalArgumentException(
              "\"" + text + "\" is not one of kubectl-and-oc, all and none");
    };
  }

  public boolean includes(String userAgent) {
    return this == ALL || (this == COMMANDS && userAgent.matches("(kubectl|oc)[^/]*/.*"));
  }
}
