package kemudi.node.network.firewall;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirewallsTest {
  private static List<Obstacle> obstacles(Table table) {
    return Firewalls.obstacles(
        List.of(table), Cidr.parse("10.244.0.0/16"), IpAddress.parse("192.168.1.5"), "eth0");
  }

  private static Table iptables(String input, String forward, String rules) {
    return IptablesListing.read(
        "iptables-nft",
        "*filter\n:INPUT %s [0:0]\n:FORWARD %s [0:0]\n".formatted(input, forward)
            + rules.replace("; ", "\n")
            + "\nCOMMIT\n");
  }

  private static Table nft(String name, String hook, String policy, String statements) {
    return NftListing.read(
        name,
        """
        {"nftables": [
          {"chain": {"name": "c", "hook": "%s", "policy": "%s"}},
          {"set": {"name": "ours", "elem": [{"prefix": {"addr": "10.0.0.0", "len": 8}}]}},
          {"rule": {"chain": "c", "expr": [%s]}}]}"""
            .formatted(hook, policy, statements.replace('`', '"')));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      false | ACCEPT | -A INPUT -p tcp -m tcp --dport 22 -j DROP
      false | ACCEPT | -A INPUT -i eth0 -j DROP
      false | ACCEPT | -A INPUT -m conntrack --ctstate INVALID -j DROP
      false | ACCEPT | -A INPUT -m set --match-set banned src -j DROP
      false | ACCEPT | -A INPUT ! -s 10.0.0.0/8 -j DROP
      false | DROP   | -A INPUT -i veth+ -m comment --comment "not -j DROP" -j ACCEPT
      false | DROP   | -A INPUT -j LOG --log-prefix "in "; -A INPUT -s 10.244.0.0/16 -j ACCEPT
      false | ACCEPT | -A INPUT -j mine; -A mine -m addrtype --dst-type LOCAL -j RETURN; -A mine -j DROP
      false | ACCEPT | -A INPUT -g mine; -A INPUT -j DROP
      true  | ACCEPT | -A INPUT -j mine; -A INPUT -j DROP
      true  | ACCEPT | -A INPUT -p udp -m multiport --dports 53,10000:11000 -j REJECT --reject-with icmp-port-unreachable
      true  | DROP   | -A INPUT -m state --state RELATED,ESTABLISHED -j ACCEPT
      true  | DROP   | -A INPUT -p tcp -m tcp --dport 6443 -j ACCEPT
      true  | DROP   | -A INPUT -m mark --mark 0x40000/0xff0000 -j ACCEPT
      """)
  void walksTheRulesOfIptables(boolean drops, String policy, String rules) {
    assertThat(obstacles(iptables(policy, "ACCEPT", rules))).hasSize(drops ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      false | accept | {`counter`: {}}
      true  | accept | {`counter`: {}}, {`reject`: null}
      false | accept | {`xt`: null}, {`drop`: null}
      false | accept | {`match`: {`op`: `!=`, `left`: {`meta`: {`key`: `mark`}}, `right`: 1}}, {`drop`: null}
      false | drop   | {`match`: {`op`: `==`, `left`: {`payload`: {`protocol`: `ip`, `field`: `saddr`}}, `right`: `@ours`}}, {`accept`: null}
      false | drop   | {`match`: {`op`: `==`, `left`: {`payload`: {`protocol`: `ip`, `field`: `saddr`}}, `right`: {`range`: [`10.1.0.0`, `10.250.0.0`]}}}, {`accept`: null}
      true  | accept | {`match`: {`op`: `==`, `left`: {`payload`: {`protocol`: `tcp`, `field`: `dport`}}, `right`: {`set`: [22, {`range`: [6000, 7000]}]}}}, {`drop`: null}
      true  | drop   | {`match`: {`op`: `in`, `left`: {`ct`: {`key`: `state`}}, `right`: [`established`, `related`]}}, {`accept`: null}
      false | drop   | {`vmap`: {`key`: {`meta`: {`key`: `iifname`}}, `data`: {`set`: [[`eth0`, {`drop`: null}], [`veth*`, {`accept`: null}]]}}}
      """)
  void walksTheRulesOfNft(boolean drops, String policy, String statements) {
    assertThat(obstacles(nft("inet filter", "input", policy, statements))).hasSize(drops ? 1 : 0);
  }

  @Test
  void dockerIsMendedInTheChainThatItLeavesToUsers() {
    Table docker =
        iptables(
            "ACCEPT",
            "DROP",
            ":DOCKER-USER - [0:0]; -A FORWARD -j DOCKER-USER; -A FORWARD -i docker0 -j ACCEPT");
    assertThat(obstacles(docker))
        .containsExactly(
            new Obstacle(
                "Docker's firewall (iptables-nft table filter) drops packets to and from pods in chain FORWARD.",
                List.of(
                    "iptables-nft -I DOCKER-USER -s 10.244.0.0/16 -j ACCEPT",
                    "iptables-nft -I DOCKER-USER -d 10.244.0.0/16 -j ACCEPT"),
                false));
  }

  @Test
  void ufwIsMendedWithItsOwnCommandUnlessItIsDisabled() {
    String chain = ":ufw-before-input - [0:0]; -A INPUT -j ufw-before-input";
    assertThat(obstacles(iptables("DROP", "DROP", chain + "; -A ufw-before-input -i lo -j ACCEPT")))
        .flatMap(Obstacle::commands)
        .containsExactly(
            "ufw prepend allow from 10.244.0.0/16",
            "ufw route prepend allow from 10.244.0.0/16",
            "ufw route prepend allow to 10.244.0.0/16");
    assertThat(obstacles(iptables("DROP", "ACCEPT", chain)))
        .flatMap(Obstacle::commands)
        .containsExactly("iptables-nft -I INPUT -s 10.244.0.0/16 -j ACCEPT");
  }

  @Test
  void firewalldIsMendedWithItsOwnCommand() {
    assertThat(obstacles(nft("inet firewalld", "input", "accept", "{`reject`: null}")))
        .flatMap(Obstacle::commands)
        .containsExactly(
            "firewall-cmd --permanent --zone=trusted --add-source=10.244.0.0/16",
            "firewall-cmd --reload");
  }
}
