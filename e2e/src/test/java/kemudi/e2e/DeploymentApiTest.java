package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Needs no node, so it runs against any cluster.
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
}
