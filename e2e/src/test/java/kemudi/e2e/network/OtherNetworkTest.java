package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class OtherNetworkTest {
  @Test
  void servicesHostPortsAndDnsWorkOnABridgeWithNoPortmap(Testnet testnet) {
    Host node = testnet.host(1);
    Shop shop = Shop.in(Cluster.start(testnet));
    node.write(
        "/etc/cni/net.d/10-theirs.conflist",
        """
        {"cniVersion": "0.4.0", "name": "theirs", "plugins": [{"type": "bridge", "isDefaultGateway": true, "hairpinMode": true,
          "ipam": {"type": "host-local", "subnet": "10.244.9.0/24"}}]}
        """);
    shop.set("pod-network", "other");
    eventually(
        () ->
            assertThat(node.run("ls", "/run/kemudi/cni/net.d").output())
                .isEqualTo("10-theirs.conflist"));

    Place client = shop.pod(node, "client", "client");
    Place web =
        shop.pod(
            node,
            "a",
            "web",
            "{containerPort: 8080, hostPort: 8103, hostIP: 0.0.0.0, name: public}");
    String address = shop.service("web", "ports: [{port: 80, targetPort: http}]");
    assertThat(web.address()).startsWith("10.244.9.");
    eventually(() -> assertThat(Place.of(node).get(address)).isEqualTo("a"));
    assertThat(
            List.of(
                Place.of(node).get("localhost:8103"),
                Place.of(testnet.outside()).get(node.address() + ":8103"),
                client.get(address),
                web.get(address)))
        .containsOnly("a");
    assertThat(client.lookUp(shop.nameOf("web")).output()).contains(address);
  }
}
