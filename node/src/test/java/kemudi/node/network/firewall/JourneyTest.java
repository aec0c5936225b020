package kemudi.node.network.firewall;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import org.junit.jupiter.api.Test;

class JourneyTest {
  private static final Cidr PODS = Cidr.parse("10.244.0.0/16");
  private static final IpAddress PEER = IpAddress.parse("192.168.1.6");
  private static final Dock VXLAN = new Dock(IpAddress.parse("192.168.1.5"), "UDP", 4789);
  private static final Journey TUNNEL =
      new Journey(new FirewallProbe(PEER, VXLAN, VXLAN), "eth0", "");
  private static final Journey NODE_PORT =
      new Journey(
          new FirewallProbe(
              PEER,
              new Dock(VXLAN.address(), "TCP", 30080),
              new Dock(PODS.address(2), "TCP", 8080)),
          "eth0",
          "veth1");

  private static List<String> fixes(
      Journey journey, String hook, int priority, String field, int port) {
    Table table =
        NftListing.read(
            "inet t",
            """
        {"nftables": [{"chain": {"name": "c", "hook": "%s", "prio": %d, "policy": "accept"}},
          {"rule": {"chain": "c", "expr": [
            {"match": {"op": "==", "left": {"payload": {"protocol": "th", "field": "%s"}}, "right": %d}}, {"drop": null}]}}]}
        """
                .formatted(hook, priority, field, port));
    return Firewalls.drops(List.of(table), journey, PODS).stream()
        .map(FirewallProbe.Drop::fix)
        .toList();
  }

  @Test
  void onlyTheHooksOnTheWayCount() {
    assertThat(fixes(TUNNEL, "input", 0, "dport", 4789))
        .containsExactly("nft insert rule inet t c udp dport 4789 accept");
    assertThat(fixes(TUNNEL, "forward", 0, "dport", 4789)).isEmpty();
    assertThat(fixes(TUNNEL, "output", 0, "dport", 4789)).isEmpty();
  }

  @Test
  void repliesAreFollowedToo() {
    assertThat(fixes(TUNNEL, "output", 0, "sport", 4789))
        .containsExactly("nft insert rule inet t c udp sport 4789 accept");
  }

  @Test
  void aChainSeesThePortThatWasCalledOnlyBeforeTranslation() {
    assertThat(fixes(NODE_PORT, "prerouting", -300, "dport", 30080))
        .containsExactly("nft insert rule inet t c tcp dport 30080 accept");
    assertThat(fixes(NODE_PORT, "prerouting", 0, "dport", 30080)).isEmpty();
    assertThat(fixes(NODE_PORT, "forward", 0, "dport", 8080))
        .singleElement()
        .asString()
        .contains("ip daddr 10.244.0.0/16 accept");
  }
}
