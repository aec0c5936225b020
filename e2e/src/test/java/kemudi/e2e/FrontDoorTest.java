package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import kemudi.model.json.Json;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Ingresses and Routes on a server and a worker, called from outside.
class FrontDoorTest {
  private static final String CA = "/var/lib/cluster-ca.pem";
  private static final String ADMIN = "/etc/kemudi/admin.kubeconfig";

  @AutoClose private static final Testnet testnet = new Testnet(2);
  private static Cluster cluster;
  private static Host worker;

  @BeforeAll
  static void start() {
    cluster = Cluster.start(testnet);
    worker = cluster.join(testnet.host(2));
    assertThat(cluster.server().sh("pgrep -x haproxy").succeeded())
        .as("HAProxy runs with nothing to serve")
        .isFalse();
    testnet
        .outside()
        .write(CA, cluster.kubectl().field("configmap/kube-root-ca.crt", "{.data.ca\\.crt}"));
  }

  /// The body and then the status of a request from outside to a node.
  private static String call(Host node, String url, String... options) {
    Stream<String> usual =
        Stream.of(
            "curl",
            "-s",
            "-m",
            "5",
            "-w",
            "%{http_code}",
            "--cacert",
            CA,
            "--connect-to",
            "::" + node.address() + ":",
            url);
    return testnet
        .outside()
        .run(Stream.concat(usual, Stream.of(options)).toArray(String[]::new))
        .out();
  }

  private static void awaitOnEveryNode(String url, String start, String... options) {
    for (Host node : List.of(cluster.server(), worker)) {
      eventually(() -> assertThat(call(node, url, options)).startsWith(start));
    }
  }

  private static String oc(String namespace, String... words) {
    return cluster
        .server()
        .run(
            Stream.concat(Stream.of("oc", "--kubeconfig", ADMIN, "-n", namespace), Stream.of(words))
                .toArray(String[]::new))
        .output();
  }

  private static Kubectl withWebApp(int replicas) {
    Kubectl team = cluster.kubectl().inNewNamespace();
    team.apply(Cluster.webApp("web", replicas));
    team.awaitRollout("deployment/web");
    return team;
  }

  @Test
  void anIngressHasTheClustersCertificateUntilItsOwnComes() {
    Kubectl team = withWebApp(1);
    team.run("create", "ingress", "web", "--rule=shop.test/*=web:80,tls=shop");
    team.run(
        "create", "ingress", "solver", "--rule=shop.test/.well-known/acme-challenge/x=solver:80");
    awaitOnEveryNode("https://shop.test/", "web-");
    awaitOnEveryNode(
        "http://shop.test/.well-known/acme-challenge/x",
        "503 The Service of this site does not exist");
    eventually(
        () ->
            assertThat(team.field("ingress/web", "{.status.loadBalancer.ingress[*].ip}"))
                .isEqualTo(cluster.server().address() + " " + worker.address()));
    eventually(() -> assertThat(team.run("events")).contains("Secret shop does not exist"));

    for (String issuer : List.of("first", "renewed")) {
      Identity own =
          CertificateAuthority.create(issuer, InstantSource.system())
              .server(Subject.of("shop"), List.of("shop.test"));
      testnet.outside().write("/var/lib/own-ca.pem", own.authority());
      team.apply(
          "---\n{apiVersion: v1, kind: Secret, type: kubernetes.io/tls, metadata: {name: shop}, stringData: {tls.crt: %s, tls.key: %s}}"
              .formatted(Json.of(own.certificate()), Json.of(own.key())));
      awaitOnEveryNode("https://shop.test/", "web-", "--cacert", "/var/lib/own-ca.pem");
    }
  }

  @Test
  void theRegistryCanBeRoutedInEachWay() {
    for (String way : List.of("edge", "reencrypt")) {
      oc("default", "create", "route", way, way, "--service=docker-registry");
      awaitOnEveryNode(
          "https://" + way + "-default.apps.localhost/v2/_catalog",
          "{\"errors\":[{\"code\":\"UNAUTHORIZED\"");
    }
    oc(
        "default",
        "create",
        "route",
        "passthrough",
        "--service=docker-registry",
        "--hostname=docker-registry.default.svc");
    awaitOnEveryNode(
        "https://docker-registry.default.svc/v2/_catalog",
        "{\"errors\":[{\"code\":\"UNAUTHORIZED\"");
  }

  @Test
  void aWebSocketReachesAPod() {
    Kubectl team = cluster.kubectl().inNewNamespace();
    String echo =
        "while read -r line && [ ${#line} -gt 1 ]; do :; done; printf 'HTTP/1.1 101 Switching Protocols\\r\\nUpgrade: websocket\\r\\n"
            + "Connection: Upgrade\\r\\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\\r\\n\\r\\n'; cat";
    team.run(
        "run",
        "echo",
        "--image",
        Cluster.BUSYBOX,
        "--port=80",
        "--expose",
        "--command",
        "--",
        "nc",
        "-ll",
        "-p",
        "80",
        "-e",
        "sh",
        "-c",
        echo);
    team.run("create", "ingress", "echo", "--rule=echo.test/*=echo:80");
    String caller =
        """
        exec 3<>/dev/tcp/$0/80
        printf 'GET / HTTP/1.1\\r\\nHost: echo.test\\r\\nConnection: Upgrade\\r\\nUpgrade: websocket\\r\\n' >&3
        printf 'Sec-WebSocket-Version: 13\\r\\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\\r\\n\\r\\n' >&3
        while read -rt 5 line <&3 && [ ${#line} -gt 1 ]; do echo "$line"; done
        echo ping >&3; read -rt 5 line <&3; echo "$line"
        """;
    eventually(
        () ->
            assertThat(testnet.outside().run("bash", "-c", caller, worker.address()).out())
                .contains(" 101 ")
                .endsWith("ping\n"));
  }

  @Test
  void noRequestFailsDuringARolloutChangesOfRoutesOrACrashOfTheDaemon() {
    Kubectl team = withWebApp(2);
    oc(team.namespace(), "expose", "service", "web");
    String url = "http://web-" + team.namespace() + ".apps.localhost/";
    awaitOnEveryNode(url, "web-");
    Host outside = testnet.outside();
    outside.start(
        "sh",
        "-c",
        """
        until [ -e /run/enough ]; do for node in $1 $2; do
          curl -s -m 20 -o /dev/null -w '%{http_code}\\n' --rate 20/s --connect-to "::$node:" "$0?[1-5]"
        done; done >/run/statuses; touch /run/done
        """,
        url,
        cluster.server().address(),
        worker.address());
    eventually(() -> assertThat(outside.sh("cat /run/statuses").out()).contains("200"));

    team.run("rollout", "restart", "deployment/web");
    for (int i = 0; i < 3; i++) {
      oc(
          team.namespace(),
          "create",
          "route",
          i == 1 ? "passthrough" : "edge",
          "more" + i,
          "--service=web");
    }
    team.awaitRollout("deployment/web");
    String master = cluster.server().sh("pgrep -xo haproxy").output();
    cluster.server().killDaemon();
    assertThat(call(cluster.server(), url)).startsWith("web-");
    cluster.server().kemudi("up").output();
    team.run("create", "ingress", "after", "--rule=after.test/*=web:80");
    awaitOnEveryNode("http://after.test/", "web-");

    outside.write("/run/enough", "");
    eventually(() -> assertThat(outside.exists("/run/done")).isTrue());
    assertThat(outside.read("/run/statuses").lines()).hasSizeGreaterThan(10).containsOnly("200");
    assertThat(cluster.server().sh("pgrep -xo haproxy").output()).isEqualTo(master);

    cluster.server().run("kill", "-9", master).output();
    eventually(
        () ->
            assertThat(
                    cluster
                        .server()
                        .sh("pgrep -xP \"$1\" haproxy", cluster.server().daemonPid())
                        .succeeded())
                .isTrue());
    awaitOnEveryNode(url, "web-");
  }

  @Test
  void theDoorMakesWayForAPodAnotherControllerAndDown() {
    Kubectl team = withWebApp(1);
    team.run("create", "ingress", "web", "--rule=way.test/*=web:80");
    awaitOnEveryNode("http://way.test/", "web-");

    team.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: own}
        spec:
          nodeName: %s
          terminationGracePeriodSeconds: 0
          containers:
          - {name: own, image: '%s', command: [httpd, -f, -h, /etc], ports: [{containerPort: 80, hostPort: 80}]}
        """
            .formatted(worker.name(), Cluster.BUSYBOX));
    eventually(() -> assertThat(call(worker, "http://way.test/hostname")).startsWith("own"));
    assertThat(call(worker, "https://way.test/", "-k")).startsWith("web-");
    assertThat(team.run("events")).contains("IngressPortYielded");
    team.run("delete", "pod", "own");
    awaitOnEveryNode("http://way.test/", "web-");

    cluster.server().kemudi("config", "set", "ingress", "other").output();
    awaitOnEveryNode("http://way.test/", "000");
    cluster.server().kemudi("config", "set", "ingress", "built-in").output();
    awaitOnEveryNode("http://way.test/", "web-");

    worker.kemudi("down").output();
    assertThat(worker.sh("ps -o stat= -C haproxy | grep -v Z").out()).isEmpty();
    String program = worker.sh("command -v haproxy").output();
    worker.run("mount", "--bind", "/dev/null", program).output();
    worker.kemudi("up").output();
    eventually(
        () -> assertThat(team.run("events")).contains("The program haproxy is not installed"));
    assertThat(worker.kemudi("up").err()).contains("apt-get install haproxy");
    worker.run("umount", program).output();
    awaitOnEveryNode("http://way.test/", "web-");
  }
}
