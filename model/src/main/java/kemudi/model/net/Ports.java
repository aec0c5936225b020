package kemudi.model.net;

/// The ports that kemudi itself listens on.
public final class Ports {
  public static final int API = 6443;
  public static final int NODE_AGENT = 10250;
  public static final int REGISTRY = 5000;

  private Ports() {}
}
