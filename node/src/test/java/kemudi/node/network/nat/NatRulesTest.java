package kemudi.node.network.nat;

import static kemudi.node.network.Samples.backend;
import static kemudi.node.network.Samples.chain;
import static kemudi.node.network.Samples.elements;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.node.network.nat.Translation.Masquerade;
import kemudi.node.network.nft.Ruleset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NatRulesTest {
  private static final Backend HERE = backend("10.244.0.2", 8080, true);
  private static final Backend THERE = backend("10.244.1.2", 8080, false);
  private static final Translation NODE_PORT =
      Translation.of(
          Frontend.everywhere(Protocol.TCP, 30080), List.of(HERE, THERE), Masquerade.ALL);

  private static Ruleset rules(Translation translation) {
    return new NatRules(ClusterNetwork.DEFAULT).of("a", List.of(translation));
  }

  @Test
  void anOrdinaryFrontendIsElementsAndASharedChain() {
    Ruleset rules =
        rules(
            Translation.of(
                new Frontend(IpAddress.parse("10.96.0.5"), Protocol.UDP, 53),
                List.of(HERE, THERE),
                Masquerade.ALL_BUT_PODS));
    assertThat(elements(rules))
        .containsExactlyInAnyOrder(
            "addresses 10.96.0.5 . udp . 53 goto udp-address-one-of-2",
            "udp-address-backends 10.96.0.5 . 53 . 0 10.244.0.2 . 8080",
            "udp-address-backends 10.96.0.5 . 53 . 1 10.244.1.2 . 8080",
            "hairpins 10.244.0.2 . 10.244.0.2",
            "hairpins 10.244.1.2 . 10.244.1.2");
    assertThat(chain(rules, "udp-address-one-of-2"))
        .containsExactly(
            "ip saddr != 10.244.0.0/16 meta mark set meta mark | 0x4000",
            "dnat ip to ip daddr . udp dport . numgen random mod 2 map @udp-address-backends");
  }

  @Test
  void aClusterAddressWithNoBackendNeedsNoRule() {
    assertThat(
            rules(
                Translation.of(
                    new Frontend(IpAddress.parse("10.96.0.5"), Protocol.TCP, 80),
                    List.of(),
                    Masquerade.ALL_BUT_PODS)))
        .isEqualTo(Ruleset.EMPTY);
  }

  @Test
  void aPortWithNoBackendIsRefusedOnLocalhostToo() {
    assertThat(elements(rules(Translation.of(NODE_PORT.frontend(), List.of(), Masquerade.ALL))))
        .containsExactly("ports tcp . 30080 goto refuse", "empty-ports tcp . 30080");
  }

  @Test
  void strangersAreCheckedAndThenKeptLocalWithTheirOwnAddress() {
    Ruleset rules =
        rules(
            NODE_PORT
                .withOutsideBackends(List.of(HERE))
                .withClients(List.of(Cidr.parse("10.0.0.0/8"), Cidr.parse("10.1.0.0/16"))));
    assertThat(chain(rules, "tcp-0.0.0.0-30080"))
        .containsExactly(
            "ip saddr != { 10.0.0.0/8 } drop",
            "ip saddr != 10.244.0.0/16 fib saddr type != local goto tcp-0.0.0.0-30080-local",
            "goto tcp-port-one-of-2-masqueraded");
    assertThat(chain(rules, "tcp-0.0.0.0-30080-local"))
        .containsExactly("meta l4proto tcp dnat to 10.244.0.2:8080");
  }

  @Test
  void rangesOfIpv6AloneAdmitNobody() {
    assertThat(
            chain(
                rules(NODE_PORT.withClients(List.of(Cidr.parse("fd00::/8")))), "tcp-0.0.0.0-30080"))
        .startsWith("drop");
  }

  @Test
  void aStickyClientIsLookedUpBeforeABackendIsDrawn() {
    assertThat(
            chain(rules(NODE_PORT.withAffinity(Duration.ofSeconds(60))), "tcp-0.0.0.0-30080-any")
                .stream()
                .map(
                    rule ->
                        rule.replaceAll("clients-\\w+-10.244.(.).2-8080", "to$1")
                            .replace("meta l4proto tcp ", "")))
        .containsExactly(
            "meta mark set meta mark | 0x4000",
            "ip saddr @to0 update @to0 { ip saddr timeout 60s } dnat to 10.244.0.2:8080",
            "ip saddr @to1 update @to1 { ip saddr timeout 60s } dnat to 10.244.1.2:8080",
            "numgen random mod 2 == 0 update @to0 { ip saddr timeout 60s } dnat to 10.244.0.2:8080",
            "update @to1 { ip saddr timeout 60s } dnat to 10.244.1.2:8080",
            "dnat to 10.244.1.2:8080");
  }

  @ParameterizedTest
  @CsvSource({
    "a backend that is gone, 10.10.0.1, 30080, 10.244.9.9, 8080, true",
    "a flow from before the rule, 10.10.0.1, 30080, 10.10.0.1, 30080, true",
    "a backend that stays, 10.10.0.1, 30080, 10.244.1.2, 8080, false",
    "the same port of another machine, 10.10.0.2, 30080, 10.10.0.2, 30080, false",
    "localhost which is relayed, 127.0.0.1, 30080, 127.0.0.1, 30080, false",
    "another port, 10.10.0.1, 30081, 10.244.9.9, 8080, false"
  })
  void udpFlowsAreStaleOnlyIfTheyLeadElsewhere(
      String name, String called, int port, String answering, int from, boolean stale) {
    String listing =
        "udp      17 29 src=10.10.255.254 dst=%s sport=4000 dport=%d [UNREPLIED] src=%s dst=10.244.0.1 sport=%d dport=4000 mark=0 use=1\n"
            .formatted(called, port, answering, from);
    assertThat(
            StaleFlows.stale(
                listing,
                Map.of(Frontend.everywhere(Protocol.UDP, 30080), List.of(HERE, THERE)),
                address -> !address.toString().equals("10.10.0.2")))
        .as(name)
        .hasSize(stale ? 1 : 0);
  }
}
