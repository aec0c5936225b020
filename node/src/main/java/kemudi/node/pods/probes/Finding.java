package kemudi.node.pods.probes;

/// What one run of a probe or hook found.
public record Finding(Kind kind, String detail) {
  public static final Finding PASSED = new Finding(Kind.PASSED, "");

  public enum Kind {
    PASSED,
    FAILED,
    /// It could not be run, which says nothing about the container.
    UNKNOWN
  }

  public static Finding failed(String detail) {
    return new Finding(Kind.FAILED, detail);
  }
}
