package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/// `up` names a firewall that is in the pods' way, and the commands that it prints mend it.
@ExtendWith(Clusters.class)
class FirewallTest {
  /// What Docker does to forwarding.
  static final String DOCKER =
      "iptables-nft -N DOCKER-USER; iptables-nft -A DOCKER-USER -j RETURN; iptables-nft -A FORWARD -j DOCKER-USER; iptables-nft -P FORWARD DROP";

  record Firewall(String named, String setUp, String takeDown) {
    @Override
    public String toString() {
      return named;
    }
  }

  static final List<Firewall> FIREWALLS =
      List.of(
          new Firewall(
              "Docker's firewall (iptables-nft table filter)",
              DOCKER,
              "nft delete table ip filter"),
          new Firewall(
              "iptables-legacy table filter",
              "iptables-legacy -A INPUT -i lo -j ACCEPT; iptables-legacy -A INPUT -j DROP; iptables-legacy -A FORWARD -j DROP",
              "iptables-legacy -F"),
          new Firewall(
              "nft table inet wall",
              """
              nft 'table inet wall {
                chain entry { type filter hook input priority 0; policy drop; iif lo accept; ct state vmap { established : accept, invalid : drop }; }
                chain passage { type filter hook forward priority 0; jump rest; }
                chain rest { tcp dport 22 accept; drop; }
              }'""",
              "nft delete table inet wall"));

  private static Place client;
  private static String nodePort;
  private static String address;

  @BeforeAll
  static void open(Cluster cluster) {
    Shop shop = Shop.in(cluster);
    client = shop.pod(cluster.server(), "a", "web");
    address = shop.service("web", "type: NodePort, ports: [{port: 80, targetPort: http}]");
    nodePort = cluster.server().address() + ":" + shop.nodePort("web");
  }

  /// Runs the commands that `up` or `join` printed, which are the indented lines.
  static void follow(Run advice, Host host) {
    List<String> commands = advice.err().lines().filter(line -> line.startsWith("    ")).toList();
    assertThat(commands).as(advice.toString()).isNotEmpty();
    host.sh(String.join("\n", commands)).output();
  }

  @ParameterizedTest
  @FieldSource("FIREWALLS")
  void thePrintedCommandsMendIt(Firewall firewall, Cluster cluster) {
    Host node = cluster.server();
    Place outside = Place.of(cluster.outside());
    eventually(() -> assertThat(outside.get(nodePort)).isEqualTo("a"));
    node.sh(firewall.setUp()).output();
    try {
      Run up = node.kemudi("up");
      assertThat(up.output()).contains("is up");
      assertThat(up.err()).contains(firewall.named());
      assertThat(outside.get(nodePort)).as("`up` edits nobody's rules").isEqualTo("timeout");

      follow(up, node);

      assertThat(List.of(outside.get(nodePort), client.get(address))).containsOnly("a");
      assertThat(client.lookUp("kubernetes.default.svc.cluster.local").output())
          .contains("10.96.0.1");
      assertThat(node.kemudi("up").err()).doesNotContain("drops");
    } finally {
      node.sh(firewall.takeDown()).output();
    }
  }
}
