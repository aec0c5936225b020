package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Three nodes with one pod of Service `web` each. Hosts 1 and 2 share a switch; 3 is behind a
/// router. Host 2 has Docker's firewall, mended as `join` advised.
@ExtendWith(Clusters.class)
class PeersTest {

  @AutoClose private static Testnet testnet;
  private static Shop shop;
  private static List<Place> pods;
  private static String address;
  private static String nodePort;

  private final Place outside = Place.of(testnet.outside());

  @BeforeAll
  static void form() {
    testnet = new Testnet(3, true);
    Cluster cluster = Cluster.start(testnet);
    Host withDocker = testnet.host(2);
    withDocker.sh(FirewallTest.DOCKER).output();
    Run joined = withDocker.kemudi("join", cluster.token());
    joined.output();
    FirewallTest.follow(joined, withDocker);
    cluster.join(testnet.host(3));
    shop = Shop.in(cluster);
    pods =
        Stream.of(1, 2, 3)
            .map(number -> shop.pod(testnet.host(number), "web" + number, "web"))
            .toList();
    address = shop.service("web", "type: NodePort, ports: [{port: 80, targetPort: http}]");
    nodePort = ":" + shop.nodePort("web");
  }

  @BeforeEach
  void allPodsAnswerOnEveryNode() {
    eventually(PeersTest::assertAllPodsAnswer);
  }

  private static void assertAllPodsAnswer() {
    pods.forEach(
        pod ->
            assertThat(Place.of(testnet.outside()).sample(pod.host().address() + nodePort))
                .as("through " + pod.host().name())
                .containsOnly("web1", "web2", "web3"));
  }

  private static String route(int from, int to) {
    return testnet.host(from).run("ip", "route", "get", pods.get(to - 1).address()).output();
  }

  private static void podsExchangeLargeRepliesUnderTheirOwnAddresses() {
    for (Place from : pods) {
      for (Place to : pods) {
        assertThat(from.seenBy(to.address() + ":8080")).isEqualTo(from.address());
        from.run(
                "curl",
                "--silent",
                "--fail",
                "--max-time",
                "5",
                "--output",
                "/dev/null",
                to.address() + ":8080/large")
            .output();
      }
    }
  }

  @Test
  void neighboursAreReachedDirectlyAndTheRestThroughTheTunnel() {
    eventually(() -> assertThat(route(1, 2)).contains("dev eth0"));
    assertThat(route(1, 3)).contains("dev kemudi0");
    assertThat(testnet.host(1).run("ethtool", "-k", "kemudi0").output())
        .contains("tx-checksum-ip-generic: off");
    podsExchangeLargeRepliesUnderTheirOwnAddresses();
    pods.forEach(
        pod -> pod.run("curl", "--insecure", "--max-time", "5", "https://10.96.0.1").output());
  }

  @Test
  void podsAndNodesReachEveryPodOverTcpAndUdp() {
    Place target = pods.getLast();
    target.answerUdp(7000, "web3");
    for (Place pod : pods) {
      for (Place from : List.of(pod, Place.of(pod.host()))) {
        assertThat(from.get(target.address() + ":8080")).isEqualTo("web3");
        eventually(() -> assertThat(from.askUdp(target.address() + ":7000")).isEqualTo("web3"));
      }
    }
    assertThat(shop.kubectl().field("nodes", "{.items[*].spec.taints}")).isEmpty();
  }

  @Test
  void aSwitchThatDropsPodAddressesMovesNeighboursToTheTunnel() {
    outside
        .run(
            "nft",
            "table bridge cloud { chain c { type filter hook forward priority 0; ip saddr 10.244.0.0/16 drop; }; }")
        .output();
    try {
      eventually(
          () ->
              assertThat(List.of(route(1, 2), route(2, 1)))
                  .allMatch(route -> route.contains("dev kemudi0")));
      podsExchangeLargeRepliesUnderTheirOwnAddresses();
      eventually(
          () ->
              pods.get(1)
                  .run("curl", "--insecure", "--max-time", "2", "https://10.96.0.1")
                  .output());
    } finally {
      outside.run("nft", "delete", "table", "bridge", "cloud").output();
    }
  }

  @Test
  void aNarrowPathGetsASmallerMtu() {
    outside.run("ip", "link", "set", "port3", "mtu", "1300").output();
    try {
      eventually(
          () ->
              assertThat(List.of(route(1, 3), route(2, 3), route(3, 1), route(3, 2)))
                  .allMatch(route -> route.contains("mtu 1250")));
      podsExchangeLargeRepliesUnderTheirOwnAddresses();
    } finally {
      outside.run("ip", "link", "set", "port3", "mtu", "1500").output();
    }
  }

  @Test
  void aDeletedTunnelAndRoutesComeBack() {
    testnet.host(1).sh("ip link delete kemudi0; ip route flush proto 107").output();
    allPodsAnswerOnEveryNode();
  }

  @Test
  void routesComeBackAfterALinkFlap() {
    testnet
        .host(2)
        .sh(
            "way=$(ip route show default); ip link set eth0 down; ip link set eth0 up; ip route add $way")
        .output();
    allPodsAnswerOnEveryNode();
    eventually(() -> assertThat(route(2, 1)).contains("dev eth0"));
  }

  @Test
  void trafficLeavesALostNodeBeforeTheServerNoticesAndReturns() {
    Host lost = testnet.host(3);
    testnet.unplug(lost);
    try {
      eventually(
          () ->
              assertThat(outside.sample(testnet.host(2).address() + nodePort))
                  .containsOnly("web1", "web2"));
      assertThat(
              shop.kubectl().field("node/host3", "{.status.conditions[?(@.type=='Ready')].status}"))
          .isEqualTo("True");
    } finally {
      testnet.replug(lost);
    }
    allPodsAnswerOnEveryNode();
  }

  @Test
  void aStoppedOrPausedDaemonIsNoLostNodeAndAPeerAnswersItsDns() {
    Host stopped = testnet.host(2);
    Host paused = testnet.host(3);
    for (Host node : List.of(stopped, paused)) {
      eventually(
          () ->
              assertThat(node.run("nft", "list", "chain", "ip", "kemudi", "dns-choose").output())
                  .contains(testnet.host(1).address()));
    }
    String pid = paused.daemonPid();
    paused.run("kill", "-STOP", pid).output();
    try {
      stopped.kemudi("stop").output();
      Duration longerThanALostNodeTakes = Duration.ofSeconds(6);
      Awaitility.await()
          .during(longerThanALostNodeTakes)
          .pollInterval(Duration.ofSeconds(1))
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(PeersTest::assertAllPodsAnswer);
      // Many, because none may go to the other node whose daemon is away.
      for (Place pod : pods) {
        String lookUps =
            "for _ in $(seq 12); do timeout 2 busybox nslookup -type=a $0 10.96.0.10; done";
        assertThat(pod.run("sh", "-ec", lookUps, shop.nameOf("web")).output()).contains(address);
      }
    } finally {
      paused.run("kill", "-CONT", pid).output();
      stopped.kemudi("up").output();
    }
  }

  private static String quickLookUp(Place from) {
    return from.run(
            "timeout", "1", "busybox", "nslookup", "-type=a", shop.nameOf("web"), "10.96.0.10")
        .out();
  }

  @Test
  void aWorkerRestartedWithoutItsServerKeepsPodsServicesAndNames() {
    Host server = testnet.host(1);
    Host worker = testnet.host(2);
    String container =
        shop.kubectl().field("pod/web2", "{.status.containerStatuses[0].containerID}");
    eventually(
        () -> assertThat(worker.read("/var/lib/kemudi/network/last-known.json")).contains(address));
    server.kemudi("stop").output();
    try {
      worker.killDaemon();
      worker.kemudi("up"); // whatever it says of the server
      // The host's own queries go to no peer.
      eventually(() -> assertThat(quickLookUp(Place.of(worker))).contains(address));
      assertAllPodsAnswer();

      worker.sh("nft delete table ip kemudi").output();
      eventually(
          () -> assertThat(pods.get(1).sample(address)).containsOnly("web1", "web2", "web3"));
      assertThat(pods.get(1).lookUp(shop.nameOf("web")).output()).contains(address);
    } finally {
      server.kemudi("up").output();
    }
    worker.kemudi("up").output();
    assertThat(shop.kubectl().field("pod/web2", "{.status.containerStatuses[0].containerID}"))
        .isEqualTo(container);
  }

  @Test
  void theLocalPolicyShowsTheClientAndNeverLeavesTheNode() {
    shop.kubectl().run("label", "pod", "web3", "local=yes");
    shop.kubectl()
        .apply(
            """
        apiVersion: v1
        kind: Service
        metadata: {name: local}
        spec:
          type: LoadBalancer
          externalTrafficPolicy: Local
          selector: {local: "yes"}
          ports: [{port: 8110, targetPort: http}]
        """);
    String serving = testnet.host(3).address();
    eventually(
        () ->
            assertThat(
                    shop.kubectl().field("service/local", "{.status.loadBalancer.ingress[*].ip}"))
                .isEqualTo(serving));

    Host client = testnet.outside();
    assertThat(
            client
                .run(
                    "curl",
                    "--silent",
                    "--max-time",
                    "5",
                    "--interface",
                    client.address(),
                    serving + ":8110/cgi-bin/client")
                .output())
        .isEqualTo(client.address());
    assertThat(outside.get(testnet.host(2).address() + ":8110")).isEqualTo("refused");
    eventually(() -> assertThat(pods.getFirst().get(serving + ":8110")).isEqualTo("web3"));
  }

  @Test
  void aPolicyKnowsPodsOfOtherNodes() {
    shop.kubectl().run("label", "pod", "web3", "friend=yes");
    shop.policy(
        "friends",
        "podSelector: {}, ingress: [{from: [{podSelector: {matchLabels: {friend: 'yes'}}}]}]");
    try {
      String target = pods.getFirst().address() + ":8080";
      eventually(
          () ->
              assertThat(List.of(pods.get(1).get(target), pods.get(2).get(target)))
                  .containsExactly("timeout", "web1"));
    } finally {
      shop.kubectl().run("delete", "networkpolicy", "friends");
    }
  }
}
