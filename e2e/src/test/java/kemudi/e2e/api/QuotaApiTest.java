package kemudi.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class QuotaApiTest {
  private Kubectl kubectl;
  private Stage stage;

  @BeforeEach
  void enter(Kubectl own) {
    kubectl = own;
    stage = new Stage(own);
  }

  private static final String POD =
      "spec: {containers: [{name: c, image: v1, resources: {%s}}], %s}";

  @Test
  void countsObjectsWhileTheyExist() {
    String counts =
        "{.status.used['configmaps', 'secrets', 'services', 'services\\.nodeports', 'replicationcontrollers', 'count/replicasets\\.apps']}";
    stage.create(
        "v1 ResourceQuota",
        "q",
        "spec: {hard: {configmaps: 2, secrets: 1, services: 2, services.nodeports: 1, replicationcontrollers: 1, count/replicasets.apps: 1}}");
    stage.await("quota/q", counts, "1 0 0 0 0 0");
    String service = "spec: {type: NodePort, ports: [{port: 80}]}";
    stage.create("v1 ConfigMap", "a", "");
    stage.create("v1 Secret", "a", "");
    stage.create("v1 Service", "a", service);
    stage.create("v1 ReplicationController", "a", "spec: {replicas: 0, " + Stage.TEMPLATE + "}");
    stage.create("apps/v1 ReplicaSet", "a", "spec: {replicas: 0, " + Stage.SET + "}");
    stage.await("quota/q", counts, "2 1 1 1 1 1");
    assertThat(stage.attempt("v1 Service", "b", service).error()).contains("exceeded quota");
    kubectl.run("delete", "configmap,secret,service,rc,rs", "a");
    stage.await("quota/q", counts, "1 0 0 0 0 0");
    stage.patch("quota/q", "spec: {hard: {secrets: 9}}");
    stage.await("quota/q", "{.status.hard.secrets}", "9");
  }

  @Test
  void aPodCountsInTheScopesThatItIsIn() {
    for (String scope : List.of("BestEffort", "NotBestEffort", "NotTerminating", "Terminating")) {
      stage.create(
          "v1 ResourceQuota",
          scope.toLowerCase(Locale.ROOT),
          "spec: {hard: {pods: 5}, scopes: [" + scope + "]}");
    }
    String counts = "{.items[*].status.used.pods}";
    stage.await("quota", counts, "0 0 0 0");
    stage.create("v1 Pod", "a", POD.formatted("", ""));
    stage.await("quota", counts, "1 0 1 0");
    stage.create("v1 Pod", "b", POD.formatted("requests: {cpu: 1}", "activeDeadlineSeconds: 999"));
    stage.await("quota", counts, "1 1 1 1");
    kubectl.run("delete", "pod/a");
    stage.await("quota", counts, "0 1 0 1");
  }
}
