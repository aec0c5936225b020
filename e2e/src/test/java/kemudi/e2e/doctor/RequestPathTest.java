package kemudi.e2e.doctor;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Resolver;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Trio;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/// Each test breaks one hop, sees the request fail, has doctor name the hop, and applies its fix.
/// The pods of `web` are on host 2, and pod `client` is on host 1.
@ExtendWith(Clusters.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RequestPathTest {
  private static final String[] FROM_CLIENT = {"service/web", "--from", "pod/client"};

  private Trio trio;
  private Kubectl kubectl;
  private Host worker;

  @BeforeAll
  void deploy(Trio shared) {
    trio = shared;
    worker = trio.workers().getFirst();
    kubectl = trio.kubectl().inNewNamespace();
    kubectl.apply(
        Cluster.webApp("web", 1)
            .replace("      containers:", "      nodeName: host2\n      containers:"));
    pod("client", "", "sleep 3600");
    kubectl.awaitRollout("deployment/web");
    eventually(() -> assertThat(clientGets("web")).isTrue());
  }

  @AfterAll
  void remove() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  @Test
  void aSoundPathGivesNoFinding() {
    assertHealthy(FROM_CLIENT);
    assertHealthy("http://" + trio.server().address() + ":" + nodePort());
    assertHealthy("node/host2");
  }

  @Test
  void aMistypedSelector() {
    patch("{\"spec\":{\"selector\":{\"app\":\"wbe\"}}}");
    mend(
        () -> clientGets("web"),
        "selector-matches-nothing",
        "with app=web",
        trio.server(),
        "service/web");
  }

  @Test
  void aWrongTargetPort() {
    patch("{\"spec\":{\"ports\":[{\"port\":80,\"targetPort\":81}]}}");
    mend(
        () -> clientGets("web"),
        "target-port-wrong",
        "listens only on 8080",
        trio.server(),
        "service/web");
  }

  @Test
  void aProgramOnLoopback() {
    pod("shy", "", "exec httpd -f -p 127.0.0.1:8080");
    kubectl.run("expose", "pod", "shy", "--port=8080");
    assertThat(clientGets("shy:8080")).isFalse();
    assertThat(root("listens-on-loopback", "service/shy").string("cause"))
        .contains("127.0.0.1:8080");
  }

  @Test
  void aServiceLeftAtTcpForAProgramOnUdp() {
    pod("udp", "", "echo interface eth0 >/tmp/c; exec udhcpd -f /tmp/c");
    kubectl.run("expose", "pod", "udp", "--port=67");
    assertThat(clientGets("udp:67")).isFalse();
    paste(root("protocol-wrong", "service/udp"), trio.server());
    assertThat(kubectl.field("service/udp", "{.spec.ports[0].protocol}")).isEqualTo("UDP");
    assertHealthy("service/udp");
  }

  @Test
  void aPodThatIsNotReadyIsTheRootOfItsRoutesTrouble() {
    kubectl.apply(
        Cluster.webApp("ill", 1)
            .replace(
                "        ports: [{name",
                "        readinessProbe: {httpGet: {path: /nope, port: 8080}, periodSeconds: 1}\n        ports: [{name"));
    String host = "ill." + kubectl.namespace() + ".test";
    kubectl.apply(
        "{apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: ill}, spec: {host: "
            + host
            + ", to: {name: ill}}}");
    try {
      mend(
          () ->
              trio.outside()
                  .run("curl", "-fsm2", "-H", "Host: " + host, worker.address())
                  .succeeded(),
          "readiness-probe-failing",
          "404",
          trio.server(),
          "route/ill");
    } finally {
      kubectl.run("delete", "route/ill");
    }
  }

  @Test
  void aLocalTrafficPolicy() {
    patch("{\"spec\":{\"externalTrafficPolicy\":\"Local\"}}");
    String url = "http://" + trio.server().address() + ":" + nodePort();
    mend(
        () -> trio.outside().tryFetch(url).succeeded(),
        "no-local-endpoint",
        "on host2",
        trio.server(),
        url);
  }

  @Test
  void policiesThatDenyEachDirection() {
    kubectl.apply(
        """
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: closed}
        spec: {podSelector: {}, policyTypes: [Ingress]}
        """);
    try {
      assertThat(root("policy-denies-ingress", "service/web").string("cause")).contains("anyone");
      mend(
          () -> clientGets("web"),
          "policy-denies-ingress",
          "NetworkPolicy closed",
          trio.server(),
          FROM_CLIENT);
      kubectl.run(
          "patch",
          "networkpolicy/closed",
          "--type=merge",
          "-p",
          "{\"spec\":{\"policyTypes\":[\"Egress\"],\"egress\":[{\"ports\":[{\"port\":8080}]}]}}");
      mend(
          () -> clientGets("web"),
          "policy-denies-egress",
          "DNS lookups",
          trio.server(),
          FROM_CLIENT);
    } finally {
      kubectl.run("delete", "networkpolicy/closed");
    }
  }

  @Test
  void aFirewallThatDropsForwardedPackets() {
    withRule(
        "forward",
        "drop",
        () ->
            mend(
                () -> clientGets("web"),
                "firewall-drops",
                "table inet fault, chain c",
                worker,
                FROM_CLIENT));
  }

  @Test
  void aDropThatNoHopExplainsIsStillAFinding() {
    withRule(
        "forward",
        "tcp dport 8080 meta length > 1 drop",
        () -> {
          assertThat(clientGets("web")).isFalse();
          assertThat(root("connection-failed", FROM_CLIENT).string("cause")).contains("timed out");
        });
  }

  @Test
  void aBlockedResolver() {
    withRule(
        "output",
        "th dport 53 ip daddr 10.10.255.254 drop",
        () -> {
          JsonObject finding = root("dns-upstream-dead", "node/host2");
          assertThat(finding.string("cause")).contains("10.10.255.254", "table inet fault");
          worker.sh(finding.string("fix")).output();
          assertHealthy("node/host2");
        });
  }

  @Test
  void aSearchDomainWithAWildcard() {
    Host node = trio.server();
    String before = node.read("/etc/resolv.conf");
    String web = kubectl.field("service/web", "{.spec.clusterIP}");
    try (var _ = Resolver.withWildcard(node, "127.0.0.54", web, "lan", "192.0.2.9")) {
      node.write("/etc/resolv.conf", "nameserver 127.0.0.54\nsearch lan.test\n");
      pod("lost", "", "sleep 3600");
      mend(
          () -> kubectl.exec("lost", "timeout", "2", "wget", "-qO-", "shop.example").succeeded(),
          "dns-search-wildcard",
          "lan.test",
          node,
          "http://shop.example/",
          "--from",
          "pod/lost");
    } finally {
      node.write("/etc/resolv.conf", before + "\n");
    }
  }

  @Test
  void aPodOnTheHostsNetwork() {
    pod("hosted", "hostNetwork: true,", "sleep 3600");
    mend(
        () -> kubectl.exec("hosted", "timeout", "2", "wget", "-qO-", "web").succeeded(),
        "host-network-dns",
        "ClusterFirstWithHostNet",
        trio.server(),
        "service/web",
        "--from",
        "pod/hosted");
  }

  @Test
  void anIngressOfNoKnownClass() {
    String host = kubectl.namespace() + ".test";
    kubectl.run("create", "ingress", "web", "--class=nope", "--rule=" + host + "/*=web:80");
    try {
      mend(
          () ->
              trio.outside()
                  .run("curl", "-fsm2", "-H", "Host: " + host, worker.address())
                  .succeeded(),
          "ingress-class-unknown",
          "one of: kemudi",
          trio.server(),
          "ingress/web");
    } finally {
      kubectl.run("delete", "ingress/web");
    }
  }

  private void mend(
      BooleanSupplier works, String code, String evidence, Host where, String... target) {
    eventually(() -> assertThat(works.getAsBoolean()).as("the request works").isFalse());
    JsonObject finding = root(code, target);
    assertThat(finding.string("cause")).contains(evidence);
    paste(finding, where);
    eventually(() -> assertThat(works.getAsBoolean()).as("the request works").isTrue());
    assertHealthy(target);
  }

  private static void paste(JsonObject finding, Host where) {
    where.sh("export KUBECONFIG=/etc/kemudi/admin.kubeconfig; " + finding.string("fix")).output();
  }

  private JsonObject root(String code, String... target) {
    AtomicReference<JsonObject> first = new AtomicReference<>();
    eventually(
        () -> {
          Run run = doctor(target);
          assertThat(run.exitCode()).as(run.toString()).isEqualTo(1);
          first.set(JsonReader.readObject(run.out()).array("findings").objects().getFirst());
          assertThat(first.get().string("code")).as(run.out()).isEqualTo(code);
        });
    return first.get();
  }

  private void assertHealthy(String... target) {
    eventually(
        () ->
            assertThat(doctor(target).out().strip())
                .isEqualTo("{\"findings\":[],\"unchecked\":[]}"));
  }

  private Run doctor(String... target) {
    return trio.server()
        .kemudi(
            Stream.concat(
                    Stream.of("doctor", "-n", kubectl.namespace(), "-o", "json"), Stream.of(target))
                .toArray(String[]::new));
  }

  private void withRule(String hook, String rule, Runnable test) {
    worker
        .runWithInput(
            "table inet fault { chain c { type filter hook %s priority -5; %s; }; }\n"
                .formatted(hook, rule),
            "nft",
            "-f",
            "-")
        .output();
    try {
      test.run();
    } finally {
      worker.run("nft", "delete table inet fault").output();
    }
  }

  private boolean clientGets(String target) {
    return kubectl.exec("client", "timeout", "2", "wget", "-qO-", target).succeeded();
  }

  private void patch(String patch) {
    kubectl.run("patch", "service/web", "-p", patch);
  }

  private String nodePort() {
    return kubectl.field("service/web", "{.spec.ports[0].nodePort}");
  }

  private void pod(String name, String fields, String script) {
    kubectl.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %1$s, labels: {app: %1$s}}
        spec: {%2$s nodeName: host1, terminationGracePeriodSeconds: 0, containers: [{name: main, image: "%3$s", command: [sh, -c, "%4$s"]}]}
        """
            .formatted(name, fields, Cluster.BUSYBOX, script));
    kubectl.run("wait", "--for=condition=Ready", "pod/" + name, "--timeout=120s");
  }
}
