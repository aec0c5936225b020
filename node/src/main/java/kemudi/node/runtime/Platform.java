package kemudi.node.runtime;

/// This machine, in the words that images and Nodes use.
public final class Platform {
  private Platform() {}

  public static String architecture() {
    String name = System.getProperty("os.arch");
    return switch (name) {
      case "aarch64" -> "arm64";
      case "x86_64" -> "amd64";
      default -> name;
    };
  }
}
