package kemudi.node.runtime;

/// The labels by which sandboxes and containers are found again. They are upstream's, so that
/// `crictl` and monitoring agents understand them.
public final class Labels {
  public static final String POD_UID = "io.kubernetes.pod.uid";
  public static final String POD_NAME = "io.kubernetes.pod.name";
  public static final String POD_NAMESPACE = "io.kubernetes.pod.namespace";
  public static final String CONTAINER_NAME = "io.kubernetes.container.name";

  /// Tells ours from what others keep in an outside runtime, which we must never remove.
  public static final String OWNER = "io.kemudi.owner";

  public static final String US = "kemudi";

  private Labels() {}
}
