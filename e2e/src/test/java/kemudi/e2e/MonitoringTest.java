package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Trio;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// What `kubectl top`, Prometheus and the autoscaler see of a busy pod on a worker.
@ExtendWith(Clusters.class)
class MonitoringTest {
  private static final Duration A_FEW_PASSES = Duration.ofMinutes(2);

  private Trio trio;
  private Kubectl kubectl;

  /// The pod spins against its limit of 30m.
  @BeforeEach
  void startABusyPod(Trio shared) {
    trio = shared;
    kubectl = shared.kubectl().inNewNamespace();
    kubectl.apply(
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: busy}
        spec:
          selector: {matchLabels: {app: busy}}
          template:
            metadata: {labels: {app: busy}}
            spec:
              nodeSelector: {kubernetes.io/hostname: host2}
              terminationGracePeriodSeconds: 0
              containers:
              - name: spin
                image: %s
                command: [sh, -c, "echo spinning; while true; do :; done"]
                resources: {requests: {cpu: 10m}, limits: {cpu: 30m, memory: 64Mi}}
        """
            .formatted(Cluster.BUSYBOX));
    kubectl.awaitRollout("deployment/busy");
  }

  @AfterEach
  void leave() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  @Test
  void topShowsItAndTheAutoscalerAddsAnother() {
    kubectl.run("autoscale", "deployment/busy", "--max=2", "--cpu=50%");
    eventually(
        () ->
            assertThat(kubectl.run("top", "pod", "--containers", "--no-headers"))
                .containsPattern("busy-\\S+ +spin +[1-9][0-9]m +[0-9]+Mi"));
    eventually(
        () ->
            assertThat(kubectl.run("top", "node", "host3"))
                .containsPattern("host3 +[0-9]+m +[0-9]+% +[1-9][0-9]*Mi"));
    eventually(
        A_FEW_PASSES,
        () ->
            assertThat(kubectl.run("describe", "hpa", "busy"))
                .contains("New size: 2; reason: cpu resource utilization", "TooManyReplicas"));
    assertThat(kubectl.field("deployment/busy", "{.spec.replicas}")).isEqualTo("2");
  }

  @Test
  void prometheusScrapesEveryNode() {
    String role = kubectl.namespace();
    Host outside = trio.outside();
    kubectl.run("create", "clusterrole", role, "--verb=get", "--resource=nodes/metrics");
    kubectl.run(
        "create",
        "clusterrolebinding",
        role,
        "--clusterrole=" + role,
        "--serviceaccount=" + role + ":default");
    String token = kubectl.run("create", "token", "default");
    outside.write(
        "/run/prometheus/ca.crt", kubectl.field("configmap/kube-root-ca.crt", "{.data.ca\\.crt}"));
    outside.write("/run/prometheus/config.yaml", configuration(token));
    outside.start(
        "sh",
        "-c",
        "cd /run/prometheus; echo $$ >pid; exec prometheus --config.file=config.yaml"
            + " --storage.tsdb.path=data --web.listen-address=127.0.0.1:9090");
    try {
      String pod = "namespace='" + kubectl.namespace() + "'";
      String container = pod + ",container='spin',image!=''";
      for (String query :
          List.of(
              "count(up{instance=~'host[123]'} == 1) == 9",
              "count(kubelet_node_name{node=~'host[123]'}) == 3",
              "node_memory_working_set_bytes{instance='host3'} > 1e6",
              "pod_cpu_usage_seconds_total{" + pod + "} > 0",
              "rate(container_cpu_usage_seconds_total{" + container + "}[1m]) > 0 < 0.1",
              "container_cpu_cfs_throttled_periods_total{" + container + "} > 0",
              "container_memory_working_set_bytes{" + container + "} > 0 < 64 * 2^20",
              "container_spec_memory_limit_bytes{" + container + "} == 64 * 2^20",
              "container_fs_usage_bytes{" + container + "}",
              "container_fs_limit_bytes{id='/'} > container_fs_usage_bytes",
              "container_network_receive_bytes_total{" + pod + ",interface='eth0'}")) {
        eventually(() -> assertThat(ask(outside, query)).as(query).isNotEmpty());
      }
      assertThat(
              outside
                  .run(
                      "curl",
                      "--silent",
                      "--cacert",
                      "/run/prometheus/ca.crt",
                      "--oauth2-bearer",
                      token,
                      "https://" + trio.workers().getFirst().address() + ":10250/stats/summary")
                  .output())
          .contains("Forbidden", "[stats]");
    } finally {
      outside.sh("kill $(cat /run/prometheus/pid)");
      kubectl.run("delete", "clusterrole/" + role, "clusterrolebinding/" + role);
    }
  }

  /// Debian's build cannot discover nodes through the API, so they are listed.
  private String configuration(String token) {
    String nodes =
        trio.nodes().stream()
            .map(
                node ->
                    "{targets: ['%s:10250'], labels: {instance: %s}}"
                        .formatted(node.address(), node.name()))
            .collect(Collectors.joining(","));
    return Stream.of("/metrics", "/metrics/resource", "/metrics/cadvisor")
        .map(
            path ->
                """
        {job_name: '%1$s', metrics_path: '%1$s', scheme: https, tls_config: {ca_file: ca.crt},
          authorization: {credentials: '%2$s'}, static_configs: [%3$s]}"""
                    .formatted(path, token, nodes))
        .collect(
            Collectors.joining(",", "{global: {scrape_interval: 3s}, scrape_configs: [", "]}"));
  }

  private static JsonArray ask(Host prometheus, String query) {
    String url = "http://127.0.0.1:9090/api/v1/query?query=";
    return JsonReader.readObject(
            prometheus.fetch(url + URLEncoder.encode(query, StandardCharsets.UTF_8)))
        .object("data")
        .array("result");
  }

  @Test
  void aNodeHasWhatCollectorsLookFor() {
    Node node = kubectl.get(Node.TYPE, "host2");
    assertThat(node.labels())
        .containsKeys("kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch");
    assertThat(node.spec().podCIDRs()).containsExactly(node.spec().podCIDR());

    Pod pod = kubectl.list(Pod.TYPE, "app=busy").getFirst();
    String id =
        pod.status().containerStatuses().getFirst().containerID().replace("containerd://", "");
    String link =
        "/var/log/containers/%s_%s_spin-%s.log".formatted(pod.name(), pod.namespace(), id);
    Host worker = trio.workers().getFirst();
    assertThat(worker.run("readlink", link).output())
        .isEqualTo("/var/log/pods/%s_%s_%s/spin/0.log", pod.namespace(), pod.name(), pod.uid());
    eventually(() -> assertThat(worker.read(link)).endsWith(" stdout F spinning"));

    eventually(
        () -> {
          JsonObject summary =
              JsonReader.readObject(
                  kubectl.run("get", "--raw", "/api/v1/nodes/host2/proxy/stats/summary"));
          assertThat(summary.object("node").object("fs").integer("availableBytes")).isPositive();
          assertThat(summary.array("pods").objects())
              .filteredOn(each -> each.object("podRef").string("uid").equals(pod.uid()))
              .singleElement()
              .satisfies(
                  stats -> {
                    assertThat(stats.object("cpu").integer("usageNanoCores")).isPositive();
                    assertThat(stats.object("network").string("name")).isEqualTo("eth0");
                  });
        });
  }
}
