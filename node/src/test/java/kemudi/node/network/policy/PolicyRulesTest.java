package kemudi.node.network.policy;

import static kemudi.node.network.Samples.chain;
import static kemudi.node.network.Samples.elements;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.node.network.Samples;
import kemudi.node.network.nft.Ruleset;
import kemudi.node.network.pods.PodLink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyRulesTest {
  private static final PodLink WEB = pod("shop", "web", "10.244.0.2");
  private static final List<PodLink> ALL =
      List.of(WEB, pod("shop", "db", "10.244.1.2"), pod("tools", "db", "10.244.1.3"));
  private static final Population POPULATION =
      new Population(
          Map.of(
              "shop",
              Map.of(),
              "tools",
              Map.of("team", "ops"),
              "kube-system",
              Map.of("kubernetes.io/metadata.name", "kube-system")),
          namespace ->
              ALL.stream().filter(link -> link.pod().namespace().equals(namespace)).toList());
  private static final String DNS = " dport 10053 ct original ip daddr 10.96.0.10 accept";

  private static PodLink pod(String namespace, String app, String address) {
    return new PodLink(
        Pod.TYPE.view(
            Samples.yaml(
                "{metadata: {namespace: %s, labels: {app: %s}}, spec: {containers: [{ports: [{name: %s, containerPort: 8080}]}]}}"
                    .formatted(namespace, app, app))),
        IpAddress.parse(address));
  }

  private static Ruleset rules(String spec) {
    NetworkPolicy policy =
        NetworkPolicy.TYPE.view(
            Samples.yaml("{metadata: {name: p, namespace: shop}, spec: {" + spec + "}}"));
    return PolicyRules.of(List.of(policy), List.of(WEB), POPULATION, ClusterNetwork.DEFAULT);
  }

  record Row(String direction, String rule, List<String> expected) {}

  static List<Row> rows() {
    return List.of(
        new Row("Ingress", "", List.of()),
        new Row("Ingress", "{}", List.of("accept")),
        new Row(
            "Ingress",
            "{from: [{podSelector: {matchLabels: {app: db}}}]}",
            List.of("ip saddr @peers accept", "peers 10.244.1.2")),
        new Row(
            "Ingress",
            "{from: [{podSelector: {matchLabels: {app: none}}}]}",
            List.of("ip saddr @peers accept")),
        new Row(
            "Ingress",
            "{from: [{namespaceSelector: {matchLabels: {team: ops}}}]}",
            List.of("ip saddr @peers accept", "peers 10.244.1.3")),
        new Row(
            "Ingress",
            "{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: db}}}]}",
            List.of("ip saddr @peers accept", "peers 10.244.1.2", "peers 10.244.1.3")),
        new Row(
            "Ingress",
            "{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}, {ipBlock: {cidr: 'fd00::/8'}}], ports: [{port: 80, endPort: 90}, {protocol: UDP}]}",
            List.of(
                "ip saddr 10.0.0.0/8 ip saddr != { 10.1.0.0/16 } tcp dport 80-90 accept",
                "ip saddr 10.0.0.0/8 ip saddr != { 10.1.0.0/16 } meta l4proto udp accept")),
        new Row(
            "Ingress",
            "{ports: [{port: web}, {port: db}]}",
            List.of(
                "ip daddr . meta l4proto . th dport @ports accept",
                "ports 10.244.0.2 . tcp . 8080")),
        new Row(
            "Egress",
            "{ports: [{port: db}]}",
            List.of(
                "ip daddr . meta l4proto . th dport @ports accept",
                "ports 10.244.1.2 . tcp . 8080",
                "ports 10.244.1.3 . tcp . 8080")),
        new Row(
            "Egress",
            "{to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}, podSelector: {matchLabels: {k8s-app: kube-dns}}}], ports: [{protocol: UDP, port: 53}]}",
            List.of("ip daddr @peers udp dport 53 accept", "udp" + DNS)),
        new Row("Egress", "{ports: [{port: 53}]}", List.of("tcp dport 53 accept", "tcp" + DNS)),
        new Row(
            "Egress",
            "{to: [{podSelector: {matchLabels: {k8s-app: kube-dns}}}]}",
            List.of("ip daddr @peers accept")),
        new Row(
            "Egress",
            "{to: [{ipBlock: {cidr: 0.0.0.0/0}}]}",
            List.of("ip daddr 0.0.0.0/0 accept", "udp" + DNS, "tcp" + DNS)),
        new Row(
            "Egress",
            "{to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8]}}]}",
            List.of("ip daddr 0.0.0.0/0 ip daddr != { 10.0.0.0/8 } accept")));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void allows(Row row) {
    String direction = row.direction().toLowerCase(Locale.ROOT);
    Ruleset rules =
        rules(
            "podSelector: {}, policyTypes: ["
                + row.direction()
                + "], "
                + direction
                + ": ["
                + row.rule()
                + "]");
    List<String> pod = chain(rules, direction + "-10.244.0.2");
    assertThat(pod).hasSize(3).endsWith("drop");
    String policy = pod.get(1).replace("jump ", "");
    assertThat(
            Stream.concat(
                    chain(rules, policy).stream(),
                    elements(rules).stream().filter(element -> element.startsWith(policy)))
                .map(text -> text.replace(policy + "-0-", "")))
        .containsExactlyInAnyOrderElementsOf(row.expected());
  }

  @Test
  void aPolicyThatSelectsNoPodHereCostsNothing() {
    assertThat(rules("podSelector: {matchLabels: {app: db}}, policyTypes: [Ingress, Egress]"))
        .isEqualTo(Ruleset.EMPTY);
  }
}
