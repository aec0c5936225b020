package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Resolver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Where the cluster's names and the host's meet.
@ExtendWith(Clusters.class)
class HostNamesTest {
  @Test
  void podsFollowTheHostsResolverEvenToAStubOnLoopback(Cluster cluster) {
    Host node = cluster.server();
    Place pod = Shop.in(cluster).pod(node, "client", "client");
    String before = node.read("/etc/resolv.conf");
    try (var _ = Resolver.start(node, "127.0.0.53", "192.0.2.1");
        var _ = Resolver.start(cluster.outside(), "10.20.255.254", "192.0.2.2")) {
      node.write("/etc/resolv.conf", "nameserver 127.0.0.53\n");
      eventually(() -> assertThat(pod.lookUp("stub.example").output()).contains("192.0.2.1"));

      node.run(
              "nft",
              "table ip mute { chain c { type filter hook output priority 0; ip daddr 127.0.0.53 drop; }; }")
          .output();
      node.write("/etc/resolv.conf", "nameserver 127.0.0.53\nnameserver 10.20.255.254\n");
      eventually(() -> assertThat(pod.lookUp("lan.example").output()).contains("192.0.2.2"));
    } finally {
      node.run("nft", "delete", "table", "ip", "mute");
      node.write("/etc/resolv.conf", before + "\n");
    }
  }

  @Test
  void theRuntimeFindsARegistryByItsServicesName(Cluster cluster) {
    Shop shop = Shop.in(cluster);
    String address = shop.service("reg", "ports: [{port: 5000}]");
    eventually(() -> assertThat(cluster.server().read("/etc/hosts")).contains(shop.nameOf("reg")));

    shop.kubectl().run("run", "web", "--image=" + shop.nameOf("reg") + ":5000/web:1");

    eventually(
        () ->
            assertThat(shop.events())
                .as("the pull went to the Service, which has no pod")
                .contains(address + ":5000"));
    shop.kubectl().run("delete", "services,pods", "--all");
  }
}
