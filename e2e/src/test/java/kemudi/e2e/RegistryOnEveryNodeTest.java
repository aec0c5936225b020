package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.InstantSource;
import java.util.List;
import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import kemudi.e2e.harness.Trio;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Someone wants a registry on `localhost:5000` of every node: ours, or one of their own making.
@ExtendWith(Clusters.class)
class RegistryOnEveryNodeTest {
  private static final String MANIFEST = "/etc/kubernetes/manifests/kube-registry-proxy.manifest";
  private static final String IMAGE = "docker-registry.default.svc:5000/kemudi-demo:1";

  private static final String OWN_REGISTRY = Checkout.read("examples/own-registry/registry.yaml");

  private static final String PROXY =
      Checkout.read("examples/own-registry/kube-registry-proxy.manifest");

  @Test
  void anImagePushedOnOneNodeRunsOnAll(Trio trio) {
    Kubectl team = trio.kubectl().inNewNamespace();
    Host pusher = trio.workers().getLast();
    String image = "localhost:5000/" + team.namespace() + "/web:1";
    pusher.write(
        Host.HOME + "/.docker/config.json", trio.server().read(Host.HOME + "/.docker/config.json"));
    pusher.pushBusybox(image);

    for (Host node : trio.nodes()) {
      assertThat(node.fetch("localhost:5000/v2/_catalog"))
          .contains("\"busybox\"")
          .doesNotContain(team.namespace());
      team.run(
          "run",
          node.name(),
          "--image=" + image,
          "--restart=Never",
          "--overrides={\"spec\":{\"nodeName\":\"" + node.name() + "\"}}",
          "--",
          "true");
    }
    for (Host node : trio.nodes()) {
      eventually(
          () ->
              assertThat(team.field("pod/" + node.name(), "{.status}"))
                  .contains("\"phase\":\"Succeeded\""));
    }
  }

  @Test
  void theirOwnRegistryBehindStaticPodsWorksUnderAnyCniAndOutlastsTheServer(Testnet testnet) {
    Cluster cluster = Cluster.start(testnet);
    Host server = cluster.server();
    Host worker = cluster.join(testnet.host(2));
    List<Host> nodes = List.of(server, worker);
    Kubectl system = cluster.kubectl().in("kube-system");
    server.crane("copy", Cluster.BUSYBOX, "localhost:5000/kemudi-demo:1").output();
    nodes.forEach(node -> node.write("/var/lib/own-registry/v2/_catalog", "their own"));
    system.apply(OWN_REGISTRY);
    nodes.forEach(node -> node.write(MANIFEST, PROXY));

    assertTheirsAnswers(cluster, nodes);
    system.run("exec", "kube-registry-proxy-" + worker.name(), "--", "true");
    assertThat(server.kemudi("image", "ls").output()).contains(Cluster.BUSYBOX);

    system.run(
        "run",
        "sleeper",
        "--image=" + IMAGE,
        "--overrides={\"spec\":{\"nodeName\":\"" + worker.name() + "\"}}",
        "--",
        "sleep",
        "4242");
    eventually(() -> assertThat(worker.read("/var/lib/kemudi/last-pods.json")).contains("sleeper"));
    eventually(() -> worker.run("pgrep", "-xf", "sleep 4242").output());
    server.kemudi("stop").output();
    worker.kemudi("stop").output();
    String sleeper = worker.run("pgrep", "-xf", "sleep 4242").output();
    worker.run("kill", "-9", sleeper).output();
    worker.write(MANIFEST, "kind: [");
    worker.write(
        "/etc/kubernetes/manifests/late",
        PROXY.replace("kube-registry-proxy", "late").replace("hostPort: 5000", "hostPort: 5001"));
    worker.kemudi("up").output();
    for (int port : List.of(5000, 5001)) {
      eventually(
          () ->
              assertThat(worker.fetch("localhost:" + port + "/v2/_catalog"))
                  .isEqualTo("their own"));
    }
    eventually(
        () -> assertThat(worker.run("pgrep", "-xf", "sleep 4242").output()).isNotEqualTo(sleeper));
    assertThat(worker.read("/var/log/kemudi/kemudi.log")).contains(MANIFEST + " cannot be used");

    server.kemudi("up").output();
    worker.run("rm", MANIFEST).output();
    eventually(() -> assertThat(worker.fetch("localhost:5000/v2/_catalog")).contains("busybox"));
    eventually(
        () ->
            assertThat(system.run("get", "pods"))
                .contains("late-host2")
                .doesNotContain("proxy-host2"));

    moveToBridges(cluster, nodes);
    nodes.forEach(node -> node.write(MANIFEST, PROXY.replace("name: proxy", "name: bridged")));
    system.run("delete", "pods", "--selector=app=kube-registry", "--now");
    eventually(
        () ->
            assertThat(
                    system.run(
                        "get",
                        "pod",
                        "kube-registry-proxy-host1",
                        "kube-registry-proxy-host2",
                        "-o",
                        "jsonpath={.items[*].status.podIP}"))
                .matches("10.244.101.\\d+ 10.244.102.\\d+"));
    assertTheirsAnswers(cluster, nodes);
    String registry = system.run("get", "pods", "--selector=app=kube-registry", "-o", "name");
    assertThat(system.field(registry, "{.status.podIP}")).matches("10.244.10[12].\\d+");
    assertThat(system.exec(registry, "wget", "-qO-", "kube-registry:5000/v2/_catalog").output())
        .as("a pod's own Service")
        .isEqualTo("their own");
  }

  @Test
  void theSizeLimitAndTheUsersCertificateHoldOnAWorker(Trio trio) {
    Host worker = trio.workers().getLast();
    Identity own =
        CertificateAuthority.create("corp", InstantSource.system())
            .server(Subject.of("registry"), List.of("images.corp.test"));
    worker.write("/run/own.crt", own.certificate());
    worker.write("/run/own.key", own.key());
    worker.write("/run/corp.crt", own.authority());
    worker.write(
        Host.HOME + "/.docker/config.json", trio.server().read(Host.HOME + "/.docker/config.json"));
    try {
      trio.server()
          .kemudi("config", "set", "registry-certificate", "/run/own.crt,/run/own.key")
          .output();
      trio.server().kemudi("config", "set", "registry-size-limit", "1Mi").output();
      String ask = "curl -sS --cacert /run/corp.crt --resolve $1:127.0.0.1 https://$1/v2/_catalog";
      eventually(
          () -> assertThat(worker.sh(ask, "images.corp.test:5000").output()).contains("busybox"));
      String push =
          "head -c 3000000 /dev/urandom >/run/noise; tar -C /run -cf /run/noise.tar noise; crane append -f /run/noise.tar -t $1";
      assertThat(worker.sh(push, "localhost:5000/noise:1").error()).contains("registry-size-limit");
    } finally {
      trio.server().kemudi("config", "set", "registry-certificate", "").output();
      trio.server().kemudi("config", "set", "registry-size-limit", "0").output();
    }
  }

  /// A pod network made by hand: a bridge on each node, routes between them, and no `portmap`.
  private static void moveToBridges(Cluster cluster, List<Host> nodes) {
    for (Host node : nodes) {
      node.write(
          "/etc/cni/net.d/10-theirs.conflist",
          """
          {"cniVersion": "0.4.0", "name": "theirs", "plugins": [{"type": "bridge", "isDefaultGateway": true, "hairpinMode": true,
            "ipam": {"type": "host-local", "subnet": "%s"}}]}
          """
              .formatted(bridgeRange(node)));
      nodes.stream()
          .filter(peer -> !peer.equals(node))
          .forEach(
              peer ->
                  node.run("ip", "route", "add", bridgeRange(peer), "via", peer.address())
                      .output());
    }
    cluster.server().kemudi("config", "set", "pod-network", "other").output();
    for (Host node : nodes) {
      eventually(
          () ->
              assertThat(node.run("ls", "/run/kemudi/cni/net.d").output())
                  .isEqualTo("10-theirs.conflist"));
    }
  }

  private static String bridgeRange(Host node) {
    return "10.244.10" + node.number() + ".0/24";
  }

  private static void assertTheirsAnswers(Cluster cluster, List<Host> nodes) {
    Kubectl system = cluster.kubectl().in("kube-system");
    for (Host node : nodes) {
      eventually(
          () ->
              assertThat(system.field("pod/kube-registry-proxy-" + node.name(), "{.status}"))
                  .contains("\"phase\":\"Running\""));
      for (String way : List.of("localhost:5000", "kube-registry.kube-system.svc:5000")) {
        eventually(
            () -> assertThat(node.fetch(way + "/v2/_catalog")).as(way).isEqualTo("their own"));
      }
      assertThat(node.run("ss", "-ltn").output()).contains(":5000 ");
      for (String port : List.of(":5000", ":30500")) {
        eventually(
            () ->
                assertThat(cluster.outside().fetch(node.address() + port + "/v2/_catalog"))
                    .as(node.name() + port)
                    .isEqualTo("their own"));
      }
    }
  }
}
