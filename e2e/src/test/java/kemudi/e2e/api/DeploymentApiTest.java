package kemudi.e2e.api;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class DeploymentApiTest {
  @Test
  void aDeploymentMakesPodsAndTakesThemWithIt(Kubectl kubectl) {
    assertThat(
            kubectl.run(
                "create", "deployment", "web", "--image", Cluster.BUSYBOX, "--replicas", "2"))
        .isEqualTo("deployment.apps/web created");
    eventually(() -> assertThat(kubectl.list(Pod.TYPE, "app=web")).hasSize(2));
    kubectl.run("scale", "deployment/web", "--replicas", "3");
    eventually(() -> assertThat(kubectl.list(Pod.TYPE, "app=web")).hasSize(3));
    kubectl.run("delete", "deployment", "web");
    eventually(() -> assertThat(kubectl.run("get", "replicasets,pods", "-o", "name")).isEmpty());
  }

  @Test
  void aSecondApplyChangesNothingAndAServiceGetsItsAddresses(Kubectl kubectl) {
    kubectl.apply(Cluster.webApp("web", 1));
    assertThat(kubectl.apply(Cluster.webApp("web", 1)).lines())
        .containsExactly("deployment.apps/web unchanged", "service/web unchanged");
    assertThat(kubectl.run("get", "services"))
        .containsPattern("web +NodePort +[\\d.]+ +<none> +80:3\\d{4}/TCP");
  }

  @Test
  void aRolloutThatIsStuckIsOvertakenAndItsHistoryPruned(Kubectl kubectl) {
    Stage stage = new Stage(kubectl);
    stage.create("apps/v1 Deployment", "a", "spec: {revisionHistoryLimit: 0, " + Stage.SET + "}");
    stage.ready(stage.awaitPods(1).getFirst(), true);
    stage.await("deployment/a", "{.status.availableReplicas}", "1");
    kubectl.run("set", "image", "deployment/a", "c=v2");
    stage.awaitImages("v1", "v2");
    kubectl.run("set", "image", "deployment/a", "c=v3");
    stage.awaitImages("v1", "v3");
    stage.readyAll();
    stage.awaitImages("v3");
    stage.await("replicasets", "{.items[*].spec.template.spec.containers[0].image}", "v3");
  }

  @Test
  void scalingInARolloutIsSharedInProportion(Kubectl kubectl) {
    Stage stage = new Stage(kubectl);
    stage.create("apps/v1 Deployment", "a", "spec: {replicas: 4, " + Stage.SET + "}");
    stage.awaitPods(4);
    stage.readyAll();
    stage.await("deployment/a", "{.status.availableReplicas}", "4");
    kubectl.run("set", "image", "deployment/a", "c=v2");
    stage.awaitImages("v1", "v1", "v1", "v2", "v2");
    kubectl.run("scale", "deployment/a", "--replicas=8");
    stage.awaitImages("v1", "v1", "v1", "v1", "v1", "v1", "v2", "v2", "v2", "v2");
  }

  @Test
  void anOrphaningDeletionLeavesItsReplicaSet(Kubectl kubectl) {
    Stage stage = new Stage(kubectl);
    stage.create("apps/v1 Deployment", "a", "spec: {" + Stage.SET + "}");
    stage.awaitPods(1);
    kubectl.run("delete", "deployment/a", "--cascade=orphan");
    assertThat(kubectl.list(ReplicaSet.TYPE, ""))
        .singleElement()
        .matches(set -> set.controller().isEmpty());
  }
}
