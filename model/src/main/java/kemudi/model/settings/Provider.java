package kemudi.model.settings;

/// Who does a job that kemudi can do itself.
public enum Provider {
  BUILT_IN,
  OTHER;

  static Provider parse(String text) {
    return switch (text.strip()) {
      case "built-in" -> BUILT_IN;
      case "other" -> OTHER;
      default ->
          throw new IllegalArgumentException("\"" + text + "\" is neither built-in nor other");
    };
  }
}
