package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.PodFacts;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What the fields of a container come to on a real runtime. The pods of `container-settings.yaml`
/// start together, and each test looks at one.
@ExtendWith(Clusters.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ContainerSettingsTest {
  private Host host;
  private Kubectl kubectl;

  @BeforeAll
  void startThePods(Cluster cluster) throws IOException {
    host = cluster.server();
    kubectl = cluster.kubectl().inNewNamespace();
    String entry = "localhost:5000/busybox:entry";
    host.crane("mutate", Cluster.BUSYBOX, "--entrypoint=echo,entry", "--cmd=cmd", "-t", entry)
        .output();
    try (InputStream in = getClass().getResourceAsStream("container-settings.yaml")) {
      kubectl.apply(
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .replace("BOX", Cluster.BUSYBOX)
              .replace("ENTRY", entry)
              .replace("OWN", kubectl.namespace()));
    }
    kubectl.run("wait", "--for=condition=Ready", "pod/web", "--timeout=120s");
    await("brief", "{.status.phase}", "Failed");
  }

  @AfterAll
  void leave() {
    kubectl.run("delete", "namespace,runtimeclass", kubectl.namespace(), "--wait=false");
  }

  private void await(String pod, String path, String expected) {
    eventually(() -> assertThat(kubectl.field("pod/" + pod, path)).isEqualTo(expected));
  }

  private static String of(String container, String field) {
    return "{.status.containerStatuses[?(@.name=='%s')].%s}".formatted(container, field);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          image      | entry cmd    | Completed
          args       | entry args   | Completed
          command    | command      | Completed
          both       | command args | Completed
          resolver   | nameserver 192.0.2.53 search own.example | Completed
          hosts      | red          | Completed
          root       | confined     | Completed
          sub-path   | written      | Completed
          nobody     | 65534 2002   | Completed own
          silent     | noise        | Completed
          last-words | noise        | Completed file
          failing    | ''           | Error
          """)
  void aContainerPrintsAndEnds(String container, String output, String end) {
    assertThat(kubectl.run("logs", "brief", "-c", container)).isEqualTo(output);
    assertThat(
            kubectl.field(
                "pod/brief",
                of(container, "state.terminated.reason")
                    + " "
                    + of(container, "state.terminated.message")))
        .isEqualTo(end);
  }

  @Test
  void variablesComeFromEverySource() {
    Pod web = kubectl.get(Pod.TYPE, "web");
    assertThat(web.status().hostIP()).isEqualTo(host.address());
    assertThat(kubectl.exec("web", "env").output().lines())
        .contains(
            "k=red",
            "1 c.k=red",
            "s-k=hush",
            "BOTH=red;hush",
            "NAME=web",
            "NAMESPACE=" + kubectl.namespace(),
            "UID=" + web.uid(),
            "POD_IP=" + web.status().podIP(),
            "HOST_IP=" + host.address(),
            "HOST_IPS=" + host.address(),
            "CPU_REQUEST=1",
            "CPU_LIMIT=2",
            "MEMORY_REQUEST=" + (32 << 20),
            "MEMORY_LIMIT=" + (64 << 20),
            "WEB_SERVICE_HOST=" + kubectl.field("service/web", "{.spec.clusterIP}"),
            "WEB_SERVICE_PORT=80");
  }

  @Test
  void thePodsUserAndSysctlsHold() {
    assertThat(
            kubectl
                .exec("web", "sh", "-c", "id -u; id -g; sysctl -n net.ipv4.tcp_fin_timeout")
                .output()
                .lines())
        .containsExactly("1001", "1002", "33");
  }

  @Test
  void namesResolveInFullAndInPart() {
    String own = kubectl.namespace();
    String address = kubectl.field("pod/web", "{.status.podIP}");
    assertThat(kubectl.exec("web", "cat", "/etc/hosts").output())
        .startsWith("# Kubernetes-managed hosts file")
        .contains(address + "\thost.sub." + own + ".svc.cluster.local\thost");
    String names =
        "web web.OWN web.OWN.svc web.OWN.svc.cluster.local sub host.sub host.sub.OWN.svc";
    eventually(
        () ->
            kubectl
                .exec(
                    "web",
                    "sh",
                    "-ec",
                    "for name in "
                        + names.replace("OWN", own)
                        + "; do wget -qO- http://$name/started; done")
                .output());
  }

  @Test
  void readinessWaitsForItsInitialDelay() {
    Pod web = kubectl.get(Pod.TYPE, "web");
    Instant started = web.status().containerStatuses().getFirst().state().running().startedAt();
    assertThat(PodFacts.readySince(web).orElseThrow()).isAfterOrEqualTo(started.plusSeconds(3));
    assertThat(web.status().containerStatuses().getFirst().restartCount()).isZero();
  }

  @Test
  void onlyAFailingLivenessProbeRestartsItsContainer() {
    eventually(
        () ->
            assertThat(Integer.parseInt(kubectl.field("pod/probed", of("sick", "restartCount"))))
                .isGreaterThan(0));
    assertThat(kubectl.get(Pod.TYPE, "probed").status().containerStatuses())
        .map(each -> each.name() + " " + each.ready() + " " + each.restartCount())
        .contains("http true 0", "tcp true 0", "exec true 0", "unready false 0");
  }

  @Test
  void httpHooksAreCalledAtTheStartAndTheEnd() {
    kubectl.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: hooked}
        spec:
          containers:
          - name: main
            image: %s
            command: [sh, -c, "trap exit TERM; sleep 3600 & wait"]
            lifecycle:
              postStart: {httpGet: {host: %2$s, port: 80, path: /starting}}
              preStop: {httpGet: {host: %2$s, port: 80, path: /stopping}}
        """
            .formatted(Cluster.BUSYBOX, kubectl.field("pod/web", "{.status.podIP}")));
    kubectl.run("wait", "--for=condition=Ready", "pod/hooked", "--timeout=120s");
    eventually(
        () ->
            assertThat(kubectl.run("logs", "web"))
                .contains("/starting")
                .doesNotContain("/stopping"));
    kubectl.run("delete", "pod/hooked");
    eventually(() -> assertThat(kubectl.run("logs", "web")).contains("/stopping"));
  }

  @Test
  void aFailingInitContainerKeepsTheOthersFromStarting() {
    String state = "{.status.phase} " + of("main", "state.waiting.reason");
    await(
        "init-never",
        state + " {.status.initContainerStatuses[*].state.terminated.exitCode}",
        "Failed PodInitializing 0 1");
    await(
        "init-always",
        state + " {.status.initContainerStatuses[0].state.waiting.reason}",
        "Pending PodInitializing CrashLoopBackOff");
    kubectl.run("delete", "pods", "init-never", "init-always");
  }

  @Test
  void aBadSubPathWaitsForABetterOneAndALateDeadlineCounts() {
    await("astray", of("main", "state.waiting.reason"), "CreateContainerConfigError");
    kubectl.run("annotate", "pod/astray", "path=..", "--overwrite");
    eventually(
        () ->
            assertThat(kubectl.field("pod/astray", of("main", "state.waiting.message")))
                .contains(".."));
    kubectl.run("annotate", "pod/astray", "path=inside", "--overwrite");
    await("astray", "{.status.phase}", "Running");
    kubectl.run("patch", "pod/astray", "-p", "spec: {activeDeadlineSeconds: 1}");
    await("astray", "{.status.phase} {.status.reason}", "Failed DeadlineExceeded");
  }
}
