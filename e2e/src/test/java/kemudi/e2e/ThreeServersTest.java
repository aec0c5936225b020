package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Three servers and a worker, through the loss of one server after another.
@ExtendWith(Clusters.class)
class ThreeServersTest {
  @Test
  void anyOneServerMayBeCutOff(@Testnet.Size(4) Testnet testnet) {
    List<Host> servers = List.of(testnet.host(1), testnet.host(2), testnet.host(3));
    Host first = servers.getFirst();
    Host worker = testnet.host(4);
    first.kemudi("up", "--store", "etcd").output();
    worker.kemudi("join", first.kemudi("token").output()).output(); // so it must learn of the rest
    String token = first.kemudi("token", "--server").output();
    servers.get(1).kemudi("join", token).output();
    servers.get(2).kemudi("join", token).output();

    servers.get(1).kemudi("up").output(); // for its login to the registry
    for (Host server : servers) {
      assertThat(server.read("/etc/kemudi/admin.kubeconfig"))
          .contains("https://" + server.address() + ":6443");
    }
    eventually(
        () -> assertThat(endpoints(first)).containsExactly("10.10.0.1", "10.10.0.2", "10.10.0.3"));

    eventually(
        () ->
            assertThat(worker.read("/var/lib/kemudi/pki/membership.json"))
                .contains("10.10.0.2", "10.10.0.3"));

    shareDashboardSessions(servers.getFirst());

    // The first leads, took the push, and is the one that the worker calls.
    assertThat(leader(first)).isEqualTo(first.name());
    first.pushBusybox("localhost:5000/before:1");
    survive(testnet, first, servers.get(1), worker, "before");
    Host follower = leader(first).equals("host2") ? servers.get(2) : servers.get(1);
    survive(testnet, follower, first, worker, "without-host1");

    // After a power cut the first to start does not wait for the others.
    servers.forEach(server -> server.kemudi("stop").output());
    assertThat(first.run("pgrep", "-x", "etcd").succeeded()).isFalse();
    assertThat(first.kemudi("up").output()).contains("will serve once a majority");
    assertThat(first.kemudi("status").error()).contains("waiting for a majority");
    servers.get(1).kemudi("up").output();
    eventually(
        () ->
            assertThat(first.kemudi("status").output()).containsPattern("host3 +10.10.0.3 +Away"));

    // One is gone for good, and another leaves by itself.
    first.kubectl().run("delete", "node", "host3");
    assertThat(servers.get(2).kemudi("up").error()).contains("has been removed");
    servers.get(1).kemudi("reset", "--yes").output();
    eventually(
        () ->
            assertThat(first.kubectl().run("get", "nodes", "-o", "name").lines())
                .containsExactly("node/host1", "node/host4"));
    first.kubectl().run("create", "configmap", "alone");
  }

  private static void survive(Testnet testnet, Host lost, Host other, Host worker, String image) {
    String name = "without-" + lost.name();
    Kubectl kubectl = other.kubectl();
    testnet.unplug(lost);

    eventually(() -> kubectl.apply(deployment(name, image, worker)));
    assertThat(lost.kubectl().attempt("create", "configmap", name + "-minority").error())
        .contains("majority");
    kubectl.awaitRollout("deployment/" + name);
    eventually(() -> assertThat(kubectl.run("logs", "deployment/" + name)).isEqualTo("started"));
    assertThat(kubectl.exec("deployment/" + name, "echo", "here").output()).isEqualTo("here");
    eventually(() -> assertThat(endpoints(other)).hasSize(2).doesNotContain(lost.address()));
    other.pushBusybox("localhost:5000/" + name + ":1");
    String digest = other.crane("digest", "localhost:5000/" + name + ":1").output();

    testnet.replug(lost);
    eventually(
        () ->
            assertThat(lost.kubectl().field("deployment/" + name, "{.status.readyReplicas}"))
                .isEqualTo("1"));
    assertThat(lost.kubectl().run("get", "configmaps")).doesNotContain("minority");
    eventually(
        () -> assertThat(lost.exists("/var/lib/kemudi/registry/content/" + digest)).isTrue());
    eventually(() -> assertThat(endpoints(lost)).hasSize(3));
  }

  private static String leader(Host server) {
    return server
        .kubectl()
        .in("kube-system")
        .field("lease/kube-controller-manager", "{.spec.holderIdentity}");
  }

  private static String[] endpoints(Host server) {
    return server
        .kubectl()
        .field("endpointslice/kubernetes", "{.endpoints[*].addresses[0]}")
        .split(" ", -1);
  }

  private static String deployment(String name, String image, Host node) {
    return """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: NAME}
        spec:
          selector: {matchLabels: {app: NAME}}
          template:
            metadata: {labels: {app: NAME}}
            spec:
              nodeSelector: {kubernetes.io/hostname: NODE}
              containers:
              - {name: app, image: "localhost:5000/IMAGE:1", imagePullPolicy: Always, command: [sh, -c, "echo started; exec sleep 3600"]}
        """
        .replace("NAME", name)
        .replace("NODE", node.name())
        .replace("IMAGE", image);
  }

  /// A link from one server signs in at a second, and a sign-out at the third holds on the first.
  private static void shareDashboardSessions(Host first) {
    String statuses =
        first
            .sh(
                """
                ask() {
                  curl -sk -X "$1" "https://$2:6443/dashboard/-/session" -H "Origin: https://$2:6443" \\
                    -D /run/head -o /run/body -w '%{http_code} ' "${@:3}"
                }
                code="{\\"code\\": \\"${1#*=}\\"}"
                ask POST host2 -d "$code"
                key=(-H "Cookie: $(grep -o '__Secure[^;]*' /run/head)"
                  -H "X-Kemudi-Secret: $(grep -oP '"secret":"\\K[^"]+' /run/body)")
                ask POST host3 -d "$code"
                ask GET host1 "${key[@]}"
                ask DELETE host3 "${key[@]}"
                ask GET host1 "${key[@]}"
                """,
                first.kemudi("dashboard").output())
            .output();
    assertThat(statuses).isEqualTo("200 401 200 200 401");
  }
}
