package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Trio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Someone wants a dashboard on a node port outside the range.
@ExtendWith(Clusters.class)
class NodePortRangeTest {
  private static final String RANGE = "service-node-port-range";
  private static final String USUAL = "30000-32767";
  private static final String DASHBOARD =
      Checkout.read("examples/node-port-range/dashboard.yaml")
          .replace("localhost:5000/kemudi-demo:1", Cluster.BUSYBOX);

  @Test
  void onOneMachineTheRefusalSaysWhatToRunAndThatWorksAtOnce(Cluster cluster) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    Host server = cluster.server();
    String pid = server.daemonPid();
    assertThat(kubectl.field("node/" + server.name(), "{.spec.taints}")).isEmpty();
    try {
      assertThat(kubectl.attemptWithInput(DASHBOARD, "apply", "-f", "-").error())
          .contains(
              "provided port is not in the valid range. The range of valid ports is " + USUAL,
              "kemudi config set " + RANGE);
      assertThat(server.kemudi("config", "set", RANGE, "9-1").error())
          .contains("Cannot set " + RANGE);
      server.kemudi("config", "set", RANGE, "8880-8880").output();
      kubectl.apply(DASHBOARD);
      eventually(
          () ->
              assertThat(cluster.outside().fetch(server.address() + ":8880"))
                  .isEqualTo("dashboard"));

      assertThat(server.kemudi("config", "set", RANGE, "6443-6443").output())
          .containsPattern(kubectl.namespace() + "/dashboard +8880");
      assertThat(expose(kubectl, "api", 6443).error()).contains("6443", "kemudi");
      assertThat(expose(kubectl, "any", 0).error()).contains("range is full");
      assertThat(server.fetch("localhost:8880")).isEqualTo("dashboard");
      assertThat(server.daemonPid()).isEqualTo(pid);

      String pod = kubectl.run("get", "pods", "-o", "name");
      String edit = "{\"spec\":{\"containers\":[{\"name\":\"dashboard\",\"args\":[\"--flag\"]}]}}";
      assertThat(kubectl.attempt("patch", pod, "--patch", edit).error())
          .contains("pod updates may not change fields other than", "`spec.containers[*].image`");
    } finally {
      restore(server, kubectl);
    }
  }

  @Test
  void aPortOfAnotherProgramOnAnyNodeIsSparedAndNamed(Trio trio) {
    Kubectl kubectl = trio.kubectl().inNewNamespace();
    Host worker = trio.workers().getLast();
    worker.start("sh", "-c", "echo $$ >/run/httpd.pid; exec busybox httpd -f -p 8881");
    try {
      trio.server().kemudi("config", "set", RANGE, "8881-8882").output();
      assertThat(worker.kemudi("config", "list", "-o", "json").output())
          .contains("\"value\":\"8881-8882\"");
      assertThat(worker.kemudi("config", "get", RANGE).output()).isEqualTo("8881-8882");
      eventually(
          () ->
              assertThat(kubectl.field("node/host3", "{.metadata.annotations}")).contains("8881="));
      assertThat(expose(kubectl, "clash", 8881).error()).contains("busybox (pid ", "node host3");
      expose(kubectl, "any", 0).output();
      assertThat(kubectl.field("service/any", "{.spec.ports[0].nodePort}")).isEqualTo("8882");
      assertThat(expose(kubectl, "more", 0).error()).contains("range is full");
      assertThat(trio.server().kemudi("config", "set", RANGE, "8882-8882").output())
          .doesNotContain("/any");
    } finally {
      worker.sh("kill $(cat /run/httpd.pid)").output();
      restore(trio.server(), kubectl);
    }
  }

  private static void restore(Host server, Kubectl kubectl) {
    server.kemudi("config", "set", RANGE, USUAL).output();
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  private static Run expose(Kubectl kubectl, String name, int nodePort) {
    return kubectl.attempt(
        "create", "service", "nodeport", name, "--tcp=80", "--node-port=" + nodePort);
  }
}
