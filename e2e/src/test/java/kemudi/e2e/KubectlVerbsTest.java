package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.PodFacts;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// kubectl's everyday verbs, on a ReplicationController whose pods answer with their names.
@ExtendWith(Clusters.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KubectlVerbsTest {
  private Host host;
  private Kubectl kubectl;

  @BeforeAll
  void startAController(Cluster cluster) {
    host = cluster.server();
    kubectl = cluster.kubectl().inNewNamespace();
    kubectl.apply(
        """
        apiVersion: v1
        kind: ReplicationController
        metadata: {name: web}
        spec:
          template:
            metadata: {labels: {app: web}}
            spec:
              terminationGracePeriodSeconds: 0
              containers:
              - {name: web, image: %s, command: [sh, -c, "hostname >/tmp/index.html; seq 3; exec httpd -f -h /tmp"], ports: [{containerPort: 80}]}
        """
            .formatted(Cluster.BUSYBOX));
    awaitReplicas(1);
  }

  @AfterAll
  void leave() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  private List<String> awaitReplicas(int count) {
    eventually(
        () ->
            assertThat(kubectl.list(Pod.TYPE, "app=web"))
                .hasSize(count)
                .allMatch(PodFacts::isReady));
    return kubectl.list(Pod.TYPE, "app=web").stream().map(Pod::name).toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api-versions                 | (?m)^v1$
          cluster-info                 | control plane.* is running at .*https://
          version                      | Server Version: v1\\.34\\.
          describe rc/web              | (?s)1 current / 1 desired.*1 Running.*SuccessfulCreate
          describe pods -l app=web     | (?s)Node: +host1/.*Status: +Running.*Controlled By: +ReplicationController/web
          describe node/host1          | (?s)Ready +True.*Capacity:.*Kubelet Version: +v1\\.34.*web-
          logs rc/web --tail=1         | ^3$
          logs rc/web --limit-bytes=1  | ^1$
          logs rc/web --since=24h      | ^1\\n2\\n3$
          logs rc/web --timestamps     | ^\\d{4}-\\S+Z 1\\n
          """)
  void shows(String command, String pattern) {
    eventually(() -> assertThat(kubectl.run(command.split(" ", -1))).containsPattern(pattern));
  }

  @Test
  void scalesAndExposesReplicasThatEachAnswer() {
    kubectl.run("expose", "rc/web");
    kubectl.run("scale", "rc/web", "--replicas=2");
    List<String> pods = awaitReplicas(2);
    String url = "http://" + kubectl.field("service/web", "{.spec.clusterIP}") + "/?[1-30]";
    eventually(() -> assertThat(host.fetch(url).lines()).hasSameElementsAs(pods));
    kubectl.run("scale", "rc/web", "--replicas=1");
    List<String> left = awaitReplicas(1);
    eventually(() -> assertThat(host.fetch(url).lines()).hasSameElementsAs(left));
  }

  @Test
  void runsLabelsPatchesAndReplacesAPod() {
    String other = "localhost:5000/busybox:other";
    host.crane("tag", Cluster.BUSYBOX, "other").output();
    kubectl.run(
        "run", "p", "--restart=Never", "--image=" + Cluster.BUSYBOX, "--labels=a=b", "--", "true");
    kubectl.run("wait", "pod/p", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=120s");
    kubectl.run("label", "pod/p", "a-", "c=d");
    kubectl.run("patch", "pod/p", "-p", "metadata: {annotations: {x: z}}");
    assertThat(kubectl.field("pod/p", "{.metadata.labels} {.metadata.annotations.x}"))
        .isEqualTo("{\"c\":\"d\"} z");
    kubectl.run("set", "image", "pod/p", "p=" + other, "--dry-run=server");
    assertThat(kubectl.field("pod/p", "{.spec.containers[0].image}")).isEqualTo(Cluster.BUSYBOX);
    eventually(
        () ->
            kubectl
                .attemptWithInput(
                    kubectl.run("get", "pod/p", "-o", "json").replace(Cluster.BUSYBOX, other),
                    "replace",
                    "-f",
                    "-")
                .output());
    assertThat(kubectl.field("pod/p", "{.spec.containers[0].image}")).isEqualTo(other);
  }

  @Test
  void diffShowsWhatWouldChange() {
    kubectl.apply(Cluster.webApp("idle", 0));
    kubectl.attemptWithInput(Cluster.webApp("idle", 0), "diff", "-f", "-").output();
    Run diff = kubectl.attemptWithInput(Cluster.webApp("idle", 3), "diff", "-f", "-");
    assertThat(diff.exitCode()).isEqualTo(1);
    assertThat(diff.out()).contains("-  replicas: 0", "+  replicas: 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--port=0", "--unix-socket=socket"})
  void proxyServesTheApi(String option) {
    String script =
        """
        cd "$(mktemp -d -p /run)"
        kubectl --kubeconfig "$1" proxy "$2" >said &
        trap "kill $!; rm -r $PWD" EXIT
        timeout 60 sh -c 'until grep -q serve said; do sleep 0.1; done'
        if [ -S socket ]; then
          curl -sS --unix-socket socket http://localhost/api
        else
          curl -sS "http://$(grep -o '127.0.0.1:[0-9]*' said)/api"
        fi
        """;
    assertThat(host.sh(script, kubectl.kubeconfig(), option).output()).contains("APIVersions");
  }
}
