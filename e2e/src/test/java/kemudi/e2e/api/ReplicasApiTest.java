package kemudi.e2e.api;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.model.api.core.Pod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Clusters.class)
class ReplicasApiTest {
  private Kubectl kubectl;
  private Stage stage;

  @BeforeEach
  void enter(Kubectl own) {
    kubectl = own;
    stage = new Stage(own);
  }

  private static final String CONTROLLER = "v1 ReplicationController";

  @ParameterizedTest
  @CsvSource({"v1 ReplicationController, false", "apps/v1 ReplicaSet, true"})
  void adoptsAMatchingPodAndReleasesOneThatStopsMatching(String type, boolean selects) {
    stage.create("v1 Pod", "stray", "spec: {containers: [{name: c, image: v1}]}");
    stage.create(type, "a", "spec: {" + (selects ? Stage.SET : Stage.TEMPLATE) + "}");
    stage.await("pod/stray", "{.metadata.ownerReferences[*].name}", "a");
    kubectl.run("label", "pod/stray", "app=other", "--overwrite");
    stage.await("pod/stray", "{.metadata.ownerReferences}", "");
    stage.awaitPods(2);
  }

  @Test
  void aQuotaThatIsExceededShowsUntilItIsMet() {
    stage.create("v1 ResourceQuota", "q", "spec: {hard: {pods: 1}}");
    stage.await("quota/q", "{.status.used.pods}", "0");
    stage.create(CONTROLLER, "a", "spec: {replicas: 2, " + Stage.TEMPLATE + "}");
    stage.awaitReason("rc/a", "ReplicaFailure", "FailedCreate");
    kubectl.run("scale", "rc/a", "--replicas=1");
    stage.awaitReason("rc/a", "ReplicaFailure", "");
  }

  @Test
  void aForegroundDeletionWaitsForItsPodsButSparesOneWithAnotherOwner() {
    stage.create(CONTROLLER, "a", "spec: {replicas: 2, " + Stage.TEMPLATE + "}");
    stage.create("v1 ConfigMap", "other", "");
    List<String> pods = stage.awaitPods(2);
    String held = "pod/" + pods.getFirst();
    stage.patch(held, "metadata: {finalizers: [example.com/hold]}");
    kubectl.run(
        "patch",
        "pod/" + pods.getLast(),
        "-p",
        "metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: other, uid: '%s'}]}"
            .formatted(kubectl.field("configmap/other", "{.metadata.uid}")));
    kubectl.run("delete", "rc/a", "--cascade=foreground", "--wait=false");
    stage.awaitPods(1);
    assertThat(kubectl.field("rc/a", "{.metadata.finalizers[*]}")).isEqualTo("foregroundDeletion");
    stage.patch(held, "metadata: {finalizers: null}");
    stage.await("rc", "{.items[*].metadata.name}", "");
    stage.await("pods", "{.items[*].metadata.ownerReferences[*].name}", "other");
  }

  @ParameterizedTest
  @CsvSource({"background, 0", "orphan, 2"})
  void aCascadeDecidesWhetherItsPodsStay(String cascade, int left) {
    stage.create(CONTROLLER, "a", "spec: {replicas: 2, " + Stage.TEMPLATE + "}");
    stage.awaitPods(2);
    kubectl.run("delete", "rc/a", "--cascade=" + cascade);
    stage.awaitPods(left);
    assertThat(kubectl.field("pods", "{.items[*].metadata.ownerReferences}")).isEmpty();
  }

  @Test
  void aBudgetRefusesAnEvictionUntilItIsLoosened() {
    stage.create("apps/v1 ReplicaSet", "a", "spec: {replicas: 2, " + Stage.SET + "}");
    stage.create(
        "policy/v1 PodDisruptionBudget",
        "b",
        "spec: {maxUnavailable: 0, selector: {matchLabels: {app: a}}}");
    String pod = stage.awaitPods(2).getFirst();
    stage.readyAll();
    stage.await("pdb/b", "{.status['currentHealthy', 'disruptionsAllowed']}", "2 0");
    assertThat(evict(pod).error()).contains("would violate the pod's disruption budget");
    stage.patch("pdb/b", "spec: {maxUnavailable: 1}");
    stage.await("pdb/b", "{.status.disruptionsAllowed}", "1");
    evict(pod).output();
    eventually(() -> assertThat(stage.pods()).map(Pod::name).doesNotContain(pod));
  }

  private Run evict(String pod) {
    return kubectl.attemptWithInput(
        "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"%s\"}}"
            .formatted(pod),
        "create",
        "--raw=/api/v1/namespaces/%s/pods/%s/eviction".formatted(kubectl.namespace(), pod),
        "--filename=-");
  }
}
