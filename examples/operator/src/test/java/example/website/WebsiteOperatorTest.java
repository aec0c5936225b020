package example.website;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import java.time.Duration;
import java.util.List;
import kemudi.junit.KemudiCluster;
import kemudi.junit.KemudiTest;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@KemudiTest(nodes = 2, clusterPerTest = true)
class WebsiteOperatorTest {
  KubernetesClient client;
  private Operator operator;

  @BeforeEach
  void startOperator() {
    client.load(Website.class.getResourceAsStream("/website-crd.yaml")).create();
    eventually(() -> assertThat(client.resources(Website.class).list().getItems()).isEmpty());
    operator = new Operator(settings -> settings.withKubernetesClient(client));
    operator.register(new WebsiteReconciler());
    operator.start();
  }

  @AfterEach
  void stopOperator() {
    operator.stop();
  }

  @Test
  void servesOnceItsPodsAreReady() {
    apply("nginx:1.29", 3);

    awaitStatus("Serving", 3);
    assertThat(pods()).extracting(pod -> pod.getSpec().getNodeName()).contains("node-1", "node-2");
  }

  @Test
  void isDownWhenItsPodsCrash(KemudiCluster cluster) {
    apply("nginx:1.29", 2);
    awaitStatus("Serving", 2);

    cluster.pods("website=shop").exit(1);

    eventually(() -> assertThat(waitingReasons()).containsOnly("CrashLoopBackOff").hasSize(2));
    awaitStatus("Down", 0);
  }

  @Test
  void isDegradedWhileOnePodIsUnready(KemudiCluster cluster) {
    apply("nginx:1.29", 2);
    awaitStatus("Serving", 2);

    cluster.pod("default", pods().getFirst().getMetadata().getName()).runUnready();
    awaitStatus("Degraded", 1);

    cluster.resetPods();
    awaitStatus("Serving", 2);
  }

  @Test
  void keepsServingWhenANewImageCannotBePulled(KemudiCluster cluster) {
    apply("nginx:1.29", 2);
    awaitStatus("Serving", 2);

    cluster.failPulls("nginx:1.92");
    apply("nginx:1.92", 2);

    eventually(
        () -> assertThat(waitingReasons()).containsAnyOf("ErrImagePull", "ImagePullBackOff"));
    awaitStatus("Serving", 2);
  }

  @Test
  void appliesItsOwnFieldsAndLeavesThoseOfOthers() {
    apply("nginx:1.29", 1);
    awaitStatus("Serving", 1);
    DeploymentBuilder shop =
        new DeploymentBuilder().withNewMetadata().withName("shop").endMetadata();

    Deployment slower = shop.withNewSpec().withMinReadySeconds(1).endSpec().build();
    client.resource(slower).fieldManager("a-colleague").serverSideApply();
    Deployment larger = shop.editSpec().withReplicas(9).endSpec().build();
    assertThatThrownBy(() -> client.resource(larger).fieldManager("a-colleague").serverSideApply())
        .hasMessageContaining("conflict with \"website-operator\"");
    apply("nginx:1.29", 2);

    awaitStatus("Serving", 2);
    assertThat(deployment().getSpec().getMinReadySeconds()).isEqualTo(1);
    assertThat(deployment().getMetadata().getManagedFields())
        .extracting(ManagedFieldsEntry::getManager)
        .contains("website-operator", "a-colleague");
  }

  @Test
  void deletingAWebsiteCollectsAllThatItOwned() {
    apply("nginx:1.29", 2);
    awaitStatus("Serving", 2);
    assertThat(client.services().withName("shop").get()).isNotNull();

    client.resources(Website.class).withName("shop").delete();

    eventually(
        () -> {
          assertThat(deployment()).isNull();
          assertThat(client.services().withName("shop").get()).isNull();
          assertThat(pods()).isEmpty();
        });
  }

  @Test
  void theDefinitionRefusesAnImageWithoutAVersion() {
    assertThatThrownBy(() -> apply("nginx:latest", 1)).hasMessageContaining("must name a version");
  }

  private void apply(String image, int replicas) {
    Website site = new Website();
    site.setMetadata(new ObjectMetaBuilder().withName("shop").build());
    site.setSpec(new Website.Spec(image, replicas));
    client.resource(site).serverSideApply();
  }

  private void awaitStatus(String phase, int ready) {
    eventually(
        () ->
            assertThat(client.resources(Website.class).withName("shop").get().getStatus())
                .isEqualTo(new Website.Status(phase, ready)));
  }

  private Deployment deployment() {
    return client.apps().deployments().withName("shop").get();
  }

  private List<Pod> pods() {
    return client.pods().withLabel("website", "shop").list().getItems();
  }

  private List<String> waitingReasons() {
    return pods().stream()
        .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
        .map(ContainerStatus::getState)
        .filter(state -> state.getWaiting() != null)
        .map(state -> state.getWaiting().getReason())
        .toList();
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(assertion);
  }
}
