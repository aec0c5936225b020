package kemudi.e2e.network;

import static java.util.stream.Collectors.joining;
import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class ServicesTest {
  private static final String HTTP = "ports: [{port: 80, targetPort: http}]";

  private Host node;
  private Place host;
  private Place outside;
  private Shop shop;

  @BeforeEach
  void open(Cluster cluster) {
    node = cluster.server();
    host = Place.of(node);
    outside = Place.of(cluster.outside());
    shop = Shop.in(cluster);
  }

  @AfterEach
  void clear() {
    shop.kubectl().run("delete", "services,pods", "--all");
  }

  @Test
  void answersFromEverywhereSpreadOverThePods() {
    Place a = shop.pod(node, "a", "web");
    shop.pod(node, "b", "web");
    String address = shop.service("web", "type: NodePort, " + HTTP);
    String port = ":" + shop.nodePort("web");

    eventually(() -> assertThat(outside.sample(node.address() + port)).containsOnly("a", "b"));
    for (String target : List.of(address, node.address() + port, "localhost" + port)) {
      assertThat(host.sample(target)).as(target).containsOnly("a", "b");
    }
    assertThat(a.sample(address)).as("a pod's own Service").containsOnly("a", "b");
    assertThat(a.sample(node.address() + port)).containsOnly("a", "b");
    assertThat(node.run("ss", "-ltn").output()).contains("0.0.0.0" + port);
    assertThat(a.lookUp(shop.nameOf("web")).output()).contains(address);
    eventually(
        () ->
            assertThat(host.get(shop.nameOf("web").replace(".cluster.local", ""))).isIn("a", "b"));
  }

  @Test
  void refusesAtOnceWithNoEndpoint() {
    Place client = shop.pod(node, "client", "client");
    String address = shop.service("web", "type: NodePort, " + HTTP);
    String port = ":" + shop.nodePort("web");

    eventually(
        () ->
            assertThat(node.run("nft", "list", "ruleset").output())
                .contains(shop.nodePort("web") + " : goto refuse"));
    assertThat(
            List.of(
                client.get(address),
                client.get(address + ":81"),
                host.get(address),
                host.get("localhost" + port),
                outside.get(node.address() + port)))
        .containsOnly("refused");
  }

  @Test
  void podsKeepTheirAddressInsideAndAreHiddenOutside(Cluster cluster) {
    Place client = shop.pod(node, "client", "client");
    shop.pod(node, "a", "web");
    String address = shop.service("web", HTTP);

    eventually(() -> assertThat(client.seenBy(address)).isEqualTo(client.address()));
    assertThat(client.run("busybox", "ping", "-c1", cluster.outside().address()).succeeded())
        .as("a host with no route to pods")
        .isTrue();
  }

  @Test
  void aUdpFlowFollowsItsServiceToANewPod() {
    Place client = shop.pod(node, "client", "client");
    String address =
        shop.service("echo", "type: NodePort, ports: [{port: 7, targetPort: 7000, protocol: UDP}]");
    String port = ":" + shop.nodePort("echo");
    for (String name : List.of("first", "second")) {
      shop.pod(node, name, "echo").answerUdp(7000, name);
      Duration beforeConntrackForgets = Duration.ofSeconds(25);
      eventually(
          beforeConntrackForgets,
          () ->
              assertThat(
                      List.of(
                          client.askUdp(address + ":7"),
                          outside.askUdp(node.address() + port),
                          host.askUdp("127.0.0.1" + port)))
                  .containsOnly(name));
      shop.kubectl().run("label", "pod", name, "app-");
    }
  }

  @Test
  void affinityHoldsAClientWhileOtherPodsCome() {
    shop.pod(node, "a", "web");
    String address = shop.service("web", "sessionAffinity: ClientIP, " + HTTP);
    eventually(() -> assertThat(host.get(address)).isEqualTo("a"));

    Place b = shop.pod(node, "b", "web");
    eventually(
        () ->
            assertThat(node.run("nft", "list", "ruleset").output())
                .contains("dnat to " + b.address()));
    assertThat(host.sample(address)).containsOnly("a");
    shop.kubectl().run("delete", "pod", "a");
    eventually(() -> assertThat(host.sample(address)).containsOnly("b"));
  }

  @Test
  void aServiceChangesItsTypeAndItsAffinity() {
    Place a = shop.pod(node, "a", "web");
    shop.pod(node, "b", "web");
    for (String type : List.of("ClusterIP", "NodePort")) {
      shop.service("web", "type: ExternalName, externalName: kubernetes.default.svc.cluster.local");
      eventually(
          () -> assertThat(a.lookUp(shop.nameOf("web")).output()).contains("kubernetes.default"));
      String address = shop.service("web", "type: " + type + ", " + HTTP);
      eventually(() -> assertThat(a.lookUp(shop.nameOf("web")).output()).contains(address));
      eventually(() -> assertThat(a.sample(address)).containsOnly("a", "b"));
    }
    String address = shop.service("web", "type: NodePort, sessionAffinity: ClientIP, " + HTTP);
    String port = node.address() + ":" + shop.nodePort("web");
    eventually(() -> assertThat(outside.sample(port)).singleElement().isIn("a", "b"));
    assertThat(a.sample(address)).singleElement().isIn("a", "b");
    shop.service("web", "type: NodePort, sessionAffinity: None, " + HTTP);
    eventually(() -> assertThat(outside.sample(port)).containsOnly("a", "b"));
    assertThat(a.sample(address)).containsOnly("a", "b");
    shop.service("web", "type: ExternalName, externalName: kubernetes.default.svc.cluster.local");
    eventually(() -> assertThat(outside.get(port)).isEqualTo("refused"));
    eventually(
        () -> assertThat(a.lookUp(shop.nameOf("web")).output()).contains("kubernetes.default"));
  }

  @Test
  void onePortNumberServesEachProtocolSliceAndHostAddressApart() {
    String hostPort = "{containerPort: %d, hostPort: 8107, protocol: %s, hostIP: %s}";
    Place a = shop.pod(node, "a", "web", hostPort.formatted(8080, "TCP", "127.0.0.1"));
    Place b = shop.pod(node, "b", "web", hostPort.formatted(8080, "TCP", node.address()));
    Place c = shop.pod(node, "c", "web", hostPort.formatted(7000, "UDP", node.address()));
    c.answerUdp(7000, "c");
    String slice =
        """
        ---
        {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: %s, labels: {kubernetes.io/service-name: own}},
         addressType: IPv4, endpoints: [{addresses: [%s]}], ports: [%s]}
        """;
    shop.kubectl()
        .apply(
            """
            ---
            {apiVersion: v1, kind: Service, metadata: {name: own},
             spec: {ports: [{name: both, port: 80}, {name: one, port: 81}, {name: udp, port: 80, protocol: UDP}]}}
            """
                + slice.formatted("a", a.address(), "{name: both, port: 8080}")
                + slice.formatted(
                    "b", b.address(), "{name: both, port: 8080}, {name: one, port: 8080}")
                + slice.formatted("c", c.address(), "{name: udp, port: 7000, protocol: UDP}"));
    String address = shop.kubectl().field("service/own", "{.spec.clusterIP}");
    eventually(() -> assertThat(a.sample(address)).containsOnly("a", "b"));
    assertThat(a.sample(address + ":81")).containsOnly("b");
    eventually(
        () ->
            assertThat(
                    List.of(
                        host.get("127.0.0.1:8107"),
                        outside.get(node.address() + ":8107"),
                        outside.askUdp(node.address() + ":8107"),
                        a.askUdp(address + ":80")))
                .containsExactly("a", "b", "c", "c"));
  }

  @Test
  void aLoadBalancerShowsTheClientAndHeedsItsRanges() {
    String balancer =
        "type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 8101, targetPort: http}]";
    shop.service("web", balancer);
    String check =
        node.address()
            + ":"
            + shop.kubectl().field("service/web", "{.spec.healthCheckNodePort}")
            + "/healthz";
    eventually(() -> assertThat(outside.get(check)).contains("\"localEndpoints\":0"));
    shop.pod(node, "a", "web");

    eventually(
        () ->
            assertThat(shop.kubectl().field("service/web", "{.status.loadBalancer.ingress[*].ip}"))
                .isEqualTo(node.address()));
    assertThat(outside.seenBy(node.address() + ":8101")).isEqualTo(outside.address());
    assertThat(outside.get(check)).contains("\"localEndpoints\":1");
    shop.service("web", balancer + ", loadBalancerSourceRanges: [10.10.0.0/24]");
    eventually(() -> assertThat(outside.get(node.address() + ":8101")).isEqualTo("timeout"));
    assertThat(host.get(node.address() + ":8101")).isEqualTo("a");
  }

  @Test
  void aPortThatIsHeldIsNamedAndTakenOnceItIsFree() {
    shop.pod(node, "a", "web");
    shop.service("daemon", "type: LoadBalancer, ports: [{port: 10250}]");
    shop.service("old", "type: LoadBalancer, ports: [{port: 8102}]");
    shop.service("web", "type: LoadBalancer, ports: [{port: 8102, targetPort: http}]");

    eventually(
        () ->
            assertThat(shop.events())
                .contains("(pid " + node.daemonPid() + ") holds it", "/old holds it"));
    assertThat(shop.kubectl().field("service/web", "{.status.loadBalancer.ingress}")).isEmpty();
    outside.run("curl", "--insecure", "https://" + node.address() + ":10250").output();
    shop.kubectl().run("delete", "service", "old");
    eventually(() -> assertThat(outside.get(node.address() + ":8102")).isEqualTo("a"));
  }

  @Test
  void servesExternalAddressesAndHostPorts() {
    Place a =
        shop.pod(
            node,
            "a",
            "web",
            "{containerPort: 8080, hostPort: 8103, hostIP: 0.0.0.0, name: public}");
    shop.service(
        "web",
        "externalIPs: [10.10.77.1, "
            + node.address()
            + "], ports: [{port: 8104, targetPort: http}]");
    outside.run("ip", "route", "replace", "10.10.77.1", "via", node.address()).output();

    eventually(
        () ->
            assertThat(
                    List.of(outside.get("10.10.77.1:8104"), outside.get(node.address() + ":8104")))
                .containsOnly("a"));
    assertThat(
            List.of(
                host.get("localhost:8103"),
                host.get(node.address() + ":8103"),
                a.get(node.address() + ":8103")))
        .containsOnly("a");
    assertThat(outside.seenBy(node.address() + ":8103")).isEqualTo(outside.address());
    shop.kubectl().run("delete", "pod", "a");
    eventually(() -> assertThat(host.get("localhost:8103")).isEqualTo("refused"));
  }

  /// One rule that the kernel refused would hold up every Service.
  @Test
  void theKernelTakesEveryShapeOfRuleByDifference() {
    String ranges =
        IntStream.range(0, 200)
            .mapToObj(i -> "172.16." + i + ".0/" + (i % 7 == 0 ? 20 : 24))
            .collect(joining(","));
    String ports =
        "ports: [{name: t, port: 8106, targetPort: http}, {name: u, port: 8106, protocol: UDP}, {name: s, port: 8106, protocol: SCTP}]";
    shop.pod(node, "a", "web");
    shop.policy(
        "all",
        """
        podSelector: {}, policyTypes: [Ingress, Egress], ingress: [{}],
        egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0, except: [%s]}}, {namespaceSelector: {}}],
          ports: [{protocol: SCTP}, {protocol: SCTP, port: 5, endPort: 9}, {port: http}]}]"""
            .formatted(ranges));
    String address = shop.service("web", "type: LoadBalancer, " + ports);
    eventually(
        () ->
            assertThat(node.run("nft", "list", "ruleset").output())
                .contains("sctp . 8106 : goto sctp-port-one-of-1"));
    shop.pod(node, "b", "web");
    shop.service(
        "web",
        "type: LoadBalancer, externalTrafficPolicy: Local, sessionAffinity: ClientIP, "
            + "sessionAffinityConfig: {clientIP: {timeoutSeconds: 86400}}, loadBalancerSourceRanges: ["
            + ranges
            + ", 0.0.0.0/0], "
            + ports);

    eventually(
        () -> assertThat(outside.seenBy(node.address() + ":8106")).isEqualTo(outside.address()));
    shop.kubectl().run("delete", "services,networkpolicies", "--all");
    eventually(
        () ->
            assertThat(node.run("nft", "list", "ruleset").output())
                .doesNotContain(address + " ", "sctp"));
    assertThat(node.read("/var/log/kemudi/kemudi.log")).doesNotContain("nft refused");
  }

  @Test
  void settingsAddFixedHosts() {
    shop.set("dns-hosts", "nas.home=192.0.2.9");
    eventually(() -> assertThat(host.lookUp("nas.home").output()).contains("192.0.2.9"));
    shop.set("dns-hosts", "");
    eventually(() -> assertThat(host.lookUp("nas.home").out()).doesNotContain("192.0.2.9"));
  }

  @Test
  void dnsIsNoOpenResolver() {
    outside.run("ip", "route", "replace", "10.96.0.10", "via", node.address()).output();
    assertThat(outside.lookUp("kubernetes.default.svc.cluster.local").succeeded()).isFalse();
    assertThat(outside.get(node.address() + ":10053")).isEqualTo("timeout");
    assertThat(host.lookUp("kubernetes.default.svc.cluster.local").output()).contains("10.96.0.1");
  }
}
