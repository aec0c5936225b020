package kemudi.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

@KemudiTest(nodes = 1)
class KemudiClusterTest {
  KemudiCluster cluster;
  KubernetesClient client;

  private PodBuilder pod(String name) {
    return new PodBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels("app", name)
        .endMetadata()
        .withNewSpec()
        .withRestartPolicy("Never")
        .addNewContainer()
        .withName("main")
        .withImage(name + ":1")
        .endContainer()
        .endSpec();
  }

  private void create(PodBuilder pod) {
    client.resource(pod.build()).create();
  }

  private void await(String name, Function<Pod, Object> fact, Object wanted) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(
            () -> assertThat(fact.apply(client.pods().withName(name).get())).isEqualTo(wanted));
  }

  private static Object phase(Pod pod) {
    return pod.getStatus().getPhase();
  }

  private static Object ready(Pod pod) {
    return pod.getStatus().getContainerStatuses().getFirst().getReady();
  }

  @Test
  void aPodIsReadyUntilItIsToldOtherwise() {
    create(pod("web"));
    await("web", KemudiClusterTest::ready, true);
    cluster.pods("app=web").runUnready();
    await("web", KemudiClusterTest::ready, false);
    cluster.pods("app in (web)").run();
    await("web", KemudiClusterTest::ready, true);
    cluster.pod("default", "web").exit(3);
    await("web", KemudiClusterTest::phase, "Failed");
    await(
        "web",
        pod ->
            pod.getStatus()
                .getContainerStatuses()
                .getFirst()
                .getState()
                .getTerminated()
                .getExitCode(),
        3);
  }

  @Test
  void anInitContainerCanBeToldBeforeItsPodExists() {
    cluster.pods("app=db").container("migrate").exit(1);
    create(
        pod("db")
            .editSpec()
            .addNewInitContainer()
            .withName("migrate")
            .withImage("db:1")
            .endInitContainer()
            .endSpec());
    await("db", KemudiClusterTest::phase, "Failed");
  }

  @Test
  void aPodWaitsForANodeThatIsAddedLater() {
    create(pod("picky").editSpec().addToNodeSelector("disk", "ssd").endSpec());
    await("picky", pod -> pod.getStatus().getConditions().getFirst().getReason(), "Unschedulable");
    cluster.addNode("fast", Map.of("disk", "ssd", "node-role.kubernetes.io/worker", ""));
    assertThat(client.nodes().withName("fast").get().getMetadata().getLabels())
        .containsKeys("kubernetes.io/hostname", "node-role.kubernetes.io/worker");
    await("picky", KemudiClusterTest::ready, true);
  }

  @Test
  @KemudiTest(nodes = 1)
  void aStoppedNodeRunsNothingUntilItIsAddedAgain() {
    cluster.stopNode("node-1");
    create(pod("patient"));
    await("patient", pod -> pod.getSpec().getNodeName(), "node-1");
    assertThat(phase(client.pods().withName("patient").get())).isEqualTo("Pending");
    cluster.addNode("node-1", Map.of());
    await("patient", KemudiClusterTest::ready, true);
  }

  @Test
  void theServerCallsNoMadeUpAddress() {
    create(pod("mute"));
    await("mute", KemudiClusterTest::ready, true);
    for (String part : List.of("log", "proxy/")) {
      assertThatThrownBy(
              () ->
                  client
                      .newClient(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build())
                      .adapt(KubernetesClient.class)
                      .raw("/api/v1/namespaces/default/pods/mute/" + part))
          .hasMessageContaining("is simulated");
    }
  }

  @Test
  void clustersRunSideBySideAndShareNothing() {
    List<KemudiCluster> all =
        IntStream.range(0, 3).parallel().mapToObj(_ -> KemudiCluster.start()).toList();
    try {
      for (KemudiCluster each : all) {
        each.client()
            .resource(
                new NamespaceBuilder().withNewMetadata().withName("same").endMetadata().build())
            .create();
      }
      all.getFirst().close();
      assertThat(all.subList(1, 3))
          .extracting(
              each -> each.client().namespaces().withName("same").get().getMetadata().getUid())
          .doesNotHaveDuplicates();
    } finally {
      all.forEach(KemudiCluster::close);
    }
    assertThatThrownBy(all.getFirst()::url).hasMessage("This cluster has been closed");
  }

  @Test
  void aClientThatWasClosedIsReplaced() {
    assertThat(cluster.client()).isSameAs(client);
    client.close();
    assertThat(cluster.client().nodes().withName("node-1").get()).isNotNull();
  }

  @Test
  void badInputIsRefusedWithItsCause() {
    assertThatThrownBy(() -> KemudiCluster.start(-1)).hasMessageContaining("0 to 100 nodes");
    assertThatThrownBy(() -> cluster.addNode("No Name", Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("metadata.name");
    assertThatThrownBy(() -> cluster.addNode("odd", Map.of("a b", "")))
        .hasMessageContaining("metadata.labels");
    assertThatThrownBy(() -> cluster.addNode("node-1", Map.of())).hasMessageContaining("already");
    assertThatThrownBy(() -> cluster.stopNode("none")).hasMessageContaining("node-1");
    assertThatThrownBy(() -> cluster.pods("app in")).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> cluster.pods("a=b").exit(256)).hasMessageContaining("0 to 255");
  }

  @Test
  @KemudiTest
  void podsCannotBeToldWithoutANode() {
    assertThatThrownBy(() -> cluster.pods("app=web")).hasMessageContaining("nodes = 1");
  }
}
