package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Testnet;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Clusters.class)
class HealingTest {
  private static Shop damaged;
  private static String port;

  @BeforeAll
  static void open(Cluster cluster) {
    damaged = Shop.in(cluster);
    damaged.pod(
        cluster.server(),
        "a",
        "web",
        "{containerPort: 8080, hostPort: 8105, hostIP: 0.0.0.0, name: public}");
    damaged.service("web", "type: NodePort, ports: [{port: 80, targetPort: http}]");
    port = damaged.nodePort("web");
  }

  @AfterAll
  static void clear() {
    if (damaged != null) {
      damaged.kubectl().run("delete", "services,pods", "--all");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nft flush ruleset",
        "nft flush chain ip kemudi translate",
        "nft flush map ip kemudi ports",
        "nft insert rule ip kemudi translate-prerouting drop",
        "ip route del 10.96.0.0/16",
        "echo 0 >/proc/sys/net/ipv4/ip_forward",
        "sed -i /svc/d /etc/hosts"
      })
  void damageIsPutRight(String damage, Cluster cluster) {
    Host node = cluster.server();
    ThrowingRunnable allIsWell =
        () -> {
          Place outside = Place.of(cluster.outside());
          assertThat(
                  List.of(
                      outside.get(node.address() + ":" + port),
                      outside.get(node.address() + ":8105"),
                      Place.of(node).get(damaged.nameOf("web"))))
              .containsOnly("a");
          assertThat(node.run("ip", "route").output()).contains("10.96.0.0/16");
        };
    eventually(allIsWell);

    node.sh(damage).output();
    eventually(allIsWell);
  }

  @Test
  void addressesThatNoSandboxHasAreFreed(Cluster cluster) {
    String folder = "/run/kemudi/cni/networks/kemudi/";
    Host node = cluster.server();
    Shop shop = Shop.in(cluster);
    Place old = shop.pod(node, "old", "web");
    node.sh("for a in $1/10.244.0.{2..254}; do [ -e $a ] || echo gone >$a; done", folder).output();

    Place fresh = shop.pod(node, "fresh", "web");

    assertThat(fresh.get(old.address() + ":8080")).isEqualTo("old");
    assertThat(node.read(folder + old.address())).doesNotContain("gone");
    eventually(() -> assertThat(node.run("grep", "-rlx", "gone", folder).out()).isEmpty());
  }

  @Test
  void aServiceOnTheCallersNodeNeedsNoBridgeFiltering(Cluster cluster) {
    Host node = cluster.server();
    Shop shop = Shop.in(cluster);
    Place client = shop.pod(node, "client", "client");
    shop.pod(node, "a", "web");
    String address = shop.service("web", "ports: [{port: 80, targetPort: http}]");

    node.sh("[ ! -e $1 ] || echo 0 >$1", "/proc/sys/net/bridge/bridge-nf-call-iptables").output();

    eventually(() -> assertThat(client.get(address)).isEqualTo("a"));
    assertThat(node.run("ip", "link", "show", "type", "bridge").output()).isEmpty();
  }

  @Test
  void trafficOutlivesTheDaemonAndResetLeavesNothing(Testnet testnet) {
    Host node = testnet.host(1);
    String state =
        "echo 0 >$1; nft list ruleset; ip -o link | cut -d: -f2; ip -4 address; ip route; cat /etc/hosts /proc/sys/net/ipv4/ip_forward";
    node.run("ip", "address", "add", "10.244.7.1/24", "dev", "eth0").output();
    String before = node.sh(state, "/proc/sys/net/ipv4/ip_forward").output();
    Shop shop = Shop.in(Cluster.start(testnet));
    Place client = shop.pod(node, "a", "web");
    assertThat(client.address()).as("a range that the LAN does not use").startsWith("10.245.");
    shop.pod(node, "b", "web");
    String address =
        shop.service(
            "web",
            "type: NodePort, sessionAffinity: ClientIP, ports: [{port: 80, targetPort: http}]");
    String nodePort = node.address() + ":" + shop.nodePort("web");
    Place outside = Place.of(testnet.outside());
    eventually(() -> assertThat(outside.get(nodePort)).isIn("a", "b"));
    Set<String> chosen = outside.sample(nodePort);

    node.killDaemon();
    assertThat(outside.sample(nodePort)).isEqualTo(chosen);
    assertThat(client.get(address)).isIn("a", "b");
    assertThat(client.lookUp(shop.nameOf("web")).toString())
        .contains("timed out")
        .doesNotContain("refused");

    node.kemudi("up").output();
    assertThat(client.lookUp(shop.nameOf("web")).output()).contains(address);
    assertThat(node.run("nft", "list", "ruleset").output())
        .as("the clients that affinity remembers")
        .contains(outside.address() + " timeout");

    node.kemudi("reset", "--yes").output();
    assertThat(node.sh(state, "/dev/null").output()).isEqualTo(before);
  }
}
