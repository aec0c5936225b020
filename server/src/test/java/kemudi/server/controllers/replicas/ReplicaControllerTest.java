package kemudi.server.controllers.replicas;

import static kemudi.server.controllers.Samples.deployment;
import static kemudi.server.controllers.Samples.key;
import static kemudi.server.controllers.Samples.object;
import static kemudi.server.controllers.Samples.template;
import static kemudi.server.controllers.TestCluster.condition;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.core.ServiceAccount;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReplicaControllerTest {
  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void scalesWithoutOvershooting() {
    cluster.client.create(set(40));
    eventually(() -> assertThat(web().status().replicas()).isEqualTo(40));
    List<String> made = names();
    assertThat(made).hasSize(40);

    cluster.run(made.get(7));
    eventually(() -> assertThat(web().status().availableReplicas()).isEqualTo(1));
    cluster.edit(ReplicaSet.TYPE, "web", set -> set.editSpec(spec -> spec.withReplicas(1)));
    eventually(() -> assertThat(names()).containsExactly(made.get(7)));
  }

  @Test
  void adoptsAMatchingPodAndReplacesOneThatLeaves() {
    cluster.client.create(set(1));
    eventually(() -> assertThat(names()).hasSize(1));
    String first = names().getFirst();

    cluster.edit(
        Pod.TYPE, first, pod -> pod.editMetadata(metadata -> metadata.putInLabels("app", "debug")));
    eventually(
        () -> {
          assertThat(cluster.get(Pod.TYPE, first).controller()).isEmpty();
          assertThat(names()).hasSize(1);
        });

    cluster.run(first);
    cluster.edit(
        Pod.TYPE, first, pod -> pod.editMetadata(metadata -> metadata.putInLabels("app", "web")));
    eventually(() -> assertThat(names()).containsExactly(first));
    assertThat(cluster.get(Pod.TYPE, first).isControlledBy(web())).isTrue();
  }

  @Test
  void aPodIsAvailableOnlyAfterMinReadySeconds() {
    cluster.client.create(set(1).editSpec(spec -> spec.withMinReadySeconds(30)));
    eventually(() -> assertThat(names()).hasSize(1));
    cluster.runAll("app=web");
    eventually(() -> assertThat(web().status().readyReplicas()).isEqualTo(1));

    assertThat(
            cluster.advanceUntil(
                Duration.ofSeconds(5),
                () -> assertThat(web().status().availableReplicas()).isEqualTo(1)))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(30));
  }

  @Test
  void aRefusalShowsOnTheDeploymentUntilItsCauseIsGone() {
    cluster.client.create(
        deployment("web", 2)
            .editSpec(
                spec ->
                    spec.editTemplate(
                        template -> template.editSpec(pod -> pod.withServiceAccountName("late")))));
    eventually(
        () ->
            assertThat(condition(cluster.get(Deployment.TYPE, "web"), "ReplicaFailure"))
                .isEqualTo("True FailedCreate"));

    cluster.client.create(ServiceAccount.TYPE.named(key("late")));
    cluster.advanceUntil(
        Duration.ofMillis(100),
        () ->
            assertThat(condition(cluster.get(Deployment.TYPE, "web"), "ReplicaFailure")).isEmpty());
    assertThat(names()).hasSize(2);
  }

  @Test
  void aReplicationControllerHasPodsTooAndLeavesThemByDefault() {
    ReplicationController web =
        cluster.client.create(
            object(
                ReplicationController.TYPE, "web", "spec: {replicas: 2, " + template("web") + "}"));
    eventually(
        () ->
            assertThat(cluster.get(ReplicationController.TYPE, "web").status().replicas())
                .isEqualTo(2));

    cluster.client.delete(web);
    eventually(() -> assertThat(cluster.list(ReplicationController.TYPE, "")).isEmpty());
    assertThat(cluster.list(Pod.TYPE, "app=web"))
        .hasSize(2)
        .allMatch(pod -> pod.controller().isEmpty());
  }

  private static ReplicaSet set(int replicas) {
    return object(
        ReplicaSet.TYPE,
        "web",
        "spec: {replicas: "
            + replicas
            + ", selector: {matchExpressions: [{key: app, operator: In, values: [web, www]}]}, "
            + template("web")
            + "}");
  }

  private ReplicaSet web() {
    return cluster.get(ReplicaSet.TYPE, "web");
  }

  private List<String> names() {
    return cluster.list(Pod.TYPE, "app=web").stream().map(Pod::name).toList();
  }
}
