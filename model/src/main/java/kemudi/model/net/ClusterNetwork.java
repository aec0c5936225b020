package kemudi.model.net;

/// A cluster's address ranges and DNS domain, which are fixed at its first start.
public record ClusterNetwork(Cidr pods, Cidr services, String domain) {
  public static final ClusterNetwork DEFAULT =
      new ClusterNetwork(Cidr.parse("10.244.0.0/16"), Cidr.parse("10.96.0.0/16"), "cluster.local");

  /// The prefix of the share of `pods` that each node gets.
  public static final int NODE_PREFIX = 24;

  /// The address of Service `default/kubernetes`.
  public IpAddress apiAddress() {
    return services.address(1);
  }

  /// The address of Service `kube-system/kube-dns`.
  public IpAddress dnsAddress() {
    return services.address(10);
  }
}
