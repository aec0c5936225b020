package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.model.api.core.Pod;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// The path from a pushed image to a Service that answers, with stock clients.
@ExtendWith(Clusters.class)
class FirstAppTest {
  private static List<String> podNames(Kubectl kubectl, String app) {
    return kubectl.list(Pod.TYPE, "app=" + app).stream().map(Pod::name).toList();
  }

  @Test
  void aNodePortAnswersFromOutsideAndOnLocalhostSpreadOverThePods(Cluster cluster) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    kubectl.apply(Cluster.webApp("web", 3));
    kubectl.awaitRollout("deployment/web");
    List<String> pods = podNames(kubectl, "web");
    String port = kubectl.field("service/web", "{.spec.ports[0].nodePort}");

    Map<Host, String> callers =
        Map.of(cluster.outside(), cluster.server().address(), cluster.server(), "localhost");
    callers.forEach(
        (caller, address) ->
            eventually(
                () ->
                    assertThat(
                            Set.copyOf(
                                caller
                                    .sh(
                                        "for _ in $(seq 20); do curl -sSf -m 5 \"$1\"; done",
                                        "http://" + address + ":" + port)
                                    .output()
                                    .lines()
                                    .toList()))
                        .containsExactlyInAnyOrderElementsOf(pods)));
    assertThat(kubectl.run("get", "deployments")).containsPattern("web +3/3 +3 +3");
    assertThat(kubectl.run("get", "pods")).containsPattern(pods.getFirst() + " +1/1 +Running +0");
    assertThat(kubectl.run("logs", pods.getFirst())).isEqualTo("serving");

    kubectl.run("delete", "deployment,service", "web");
    eventually(() -> assertThat(podNames(kubectl, "web")).isEmpty());
    assertThat(
            cluster
                .outside()
                .tryFetch("http://" + cluster.server().address() + ":" + port)
                .succeeded())
        .isFalse();
  }

  @Test
  void aPodReachesAServiceByName(Cluster cluster) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    kubectl.apply(Cluster.webApp("web", 1));
    kubectl.awaitRollout("deployment/web");
    kubectl.run(
        "create",
        "deployment",
        "client",
        "--image",
        Cluster.BUSYBOX,
        "--",
        "sh",
        "-c",
        "trap exit TERM; while :; do wget -qO- http://web; sleep 1; done");
    kubectl.awaitRollout("deployment/client");
    String web = podNames(kubectl, "web").getFirst();
    eventually(() -> assertThat(kubectl.run("logs", "deployment/client")).contains(web));
    kubectl.run("delete", "deployments", "--all");
  }

  @Test
  void aRollingUpdateReplacesEveryPod(Cluster cluster) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    kubectl.apply(Cluster.webApp("web", 2));
    kubectl.awaitRollout("deployment/web");
    List<String> old = podNames(kubectl, "web");
    cluster.server().crane("tag", Cluster.BUSYBOX, "second").output();
    kubectl.run("set", "image", "deployment/web", "web=localhost:5000/busybox:second");
    kubectl.awaitRollout("deployment/web");
    eventually(
        () -> assertThat(podNames(kubectl, "web")).hasSize(2).doesNotContainAnyElementsOf(old));
    kubectl.run("delete", "deployments", "--all");
  }

  @Test
  void theCallerIsLoggedInAndStatusShowsTheNode(Cluster cluster) {
    Host server = cluster.server();
    assertThat(server.run("kubectl", "get", "nodes").output()).containsPattern("host1 +Ready");
    assertThat(server.run("stat", "-c", "%a", "/etc/kemudi/admin.kubeconfig").output())
        .isEqualTo("600");
    assertThat(server.kemudi("status").output()).containsPattern("host1 +10.10.0.1 +Ready");
    JsonObject status = JsonReader.readObject(server.kemudi("status", "-o", "json").output());
    assertThat(status.integer("pid")).hasToString(server.daemonPid());
    assertThat(status.array("nodes").objects())
        .singleElement()
        .matches(node -> node.isTrue("ready"));
  }

  @Test
  void aUsersKubeconfigWorksElsewhereAndOnlyAsFarAsGranted(Cluster cluster) {
    Kubectl admin = cluster.kubectl().inNewNamespace();
    cluster
        .outside()
        .write("/run/ana", cluster.server().kemudi("kubeconfig", "--user", "ana").output());
    Supplier<Run> list =
        () ->
            cluster
                .outside()
                .run(
                    "kubectl",
                    "--kubeconfig",
                    "/run/ana",
                    "-n",
                    admin.namespace(),
                    "get",
                    "serviceaccounts");
    assertThat(list.get().error()).contains("User \"ana\" cannot list");
    admin.run("create", "rolebinding", "ana", "--clusterrole", "view", "--user", "ana");
    eventually(() -> assertThat(list.get().output()).contains("default"));
  }
}
