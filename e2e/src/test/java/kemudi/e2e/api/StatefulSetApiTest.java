package kemudi.e2e.api;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.Pod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class StatefulSetApiTest {
  private Kubectl kubectl;
  private Stage stage;

  @BeforeEach
  void enter(Kubectl own) {
    kubectl = own;
    stage = new Stage(own);
  }

  private void create(String fields) {
    stage.create("apps/v1 StatefulSet", "a", "spec: {" + fields + ", " + Stage.SET + "}");
  }

  private void awaitMembers(String expected) {
    stage.await(
        "pods", "{range .items[*]}{.metadata.name}={.spec.containers[0].image} {end}", expected);
  }

  @Test
  void scalesInOrderAndHaltsWhileAPodIsUnready() {
    create("replicas: 2");
    stage.await("sts/a", "{.status.replicas}", "1");
    awaitMembers("a-0=v1");
    stage.ready("a-0", true);
    awaitMembers("a-0=v1 a-1=v1");
    stage.ready("a-1", true);
    stage.ready("a-0", false);
    stage.await("sts/a", "{.status.readyReplicas}", "1");
    kubectl.run("scale", "sts/a", "--replicas=1");
    stage.awaitObserved("sts/a");
    assertThat(stage.pods()).hasSize(2);
    stage.ready("a-0", true);
    awaitMembers("a-0=v1");
  }

  @Test
  void inParallelItWaitsForNoPodAndReplacesOneThatFailed() {
    create("podManagementPolicy: Parallel, replicas: 3");
    stage.awaitPods(3);
    String failed = kubectl.field("pod/a-1", "{.metadata.uid}");
    stage.exit("a-1", 1);
    eventually(() -> assertThat(stage.pods()).hasSize(3).map(Pod::uid).doesNotContain(failed));
    kubectl.run("scale", "sts/a", "--replicas=0");
    stage.awaitPods(0);
  }

  @Test
  void rollsFromTheTopAndIsUndone() {
    create("podManagementPolicy: Parallel, replicas: 2");
    stage.awaitPods(2);
    stage.readyAll();
    kubectl.run("set", "image", "sts/a", "c=v2");
    awaitMembers("a-0=v1 a-1=v2");
    stage.ready("a-1", true);
    awaitMembers("a-0=v2 a-1=v2");
    stage.ready("a-0", true);
    kubectl.run("rollout", "undo", "sts/a");
    awaitMembers("a-0=v2 a-1=v1");
    stage.ready("a-1", true);
    awaitMembers("a-0=v1 a-1=v1");
  }
}
