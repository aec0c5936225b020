package kemudi.model.net;

/// The ports that kemudi itself listens on.
public final class Ports {
  public static final int API = 6443;
  public static final int NODE_AGENT = 10250;
  public static final int REGISTRY = 5000;
  public static final int HTTP = 80;
  public static final int HTTPS = 443;
  public static final int VXLAN = 4789;
  public static final int ETCD_CLIENTS = 2379;
  public static final int ETCD_PEERS = 2380;

  /// Where Service `kube-system/kube-dns` leads, so that a resolver on port 53 is no obstacle.
  public static final int DNS = 10053;

  private Ports() {}
}
