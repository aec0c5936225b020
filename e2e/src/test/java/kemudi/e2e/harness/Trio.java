package kemudi.e2e.harness;

import java.util.List;
import java.util.stream.Stream;

/// A server on host 1 and workers on hosts 2 and 3, with [Cluster#BUSYBOX] pushed to the server.
public record Trio(Cluster cluster) {
  /// Starts one on a testnet of at least three hosts.
  public static Trio start(Testnet testnet) {
    Trio trio = new Trio(Cluster.start(testnet));
    trio.workers().parallelStream().forEach(worker -> trio.cluster().join(worker));
    return trio;
  }

  public Host server() {
    return cluster.server();
  }

  public List<Host> workers() {
    return nodes().subList(1, 3);
  }

  public List<Host> nodes() {
    return Stream.of(1, 2, 3).map(cluster.testnet()::host).toList();
  }

  public Host outside() {
    return cluster.outside();
  }

  /// kubectl in the namespace `default`. On the shared cluster, go on with
  /// [Kubectl#inNewNamespace].
  public Kubectl kubectl() {
    return cluster.kubectl();
  }
}
