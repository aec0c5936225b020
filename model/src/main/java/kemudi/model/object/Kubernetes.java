package kemudi.model.object;

/// The release of Kubernetes that kemudi speaks.
public final class Kubernetes {
  /// What servers and nodes report as their version.
  public static final String VERSION = "v1.34.3+kemudi";

  private Kubernetes() {}
}
