package kemudi.server.controllers.deployments;

import static kemudi.server.controllers.Samples.deployment;
import static kemudi.server.controllers.Samples.node;
import static kemudi.server.controllers.Samples.withImage;
import static kemudi.server.controllers.TestCluster.condition;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.DeploymentStatus;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DeploymentControllerTest {
  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void rollsOutAndUndoes() {
    cluster.client.create(deployment("web", 3));
    complete("1");
    ReplicaSet first = sets().getFirst();
    assertThat(first.annotations())
        .containsEntry(Revisions.DESIRED, "3")
        .containsEntry(Revisions.MOST, "4");
    eventually(
        () ->
            assertThat(cluster.events("ScalingReplicaSet"))
                .containsExactly("Scaled up replica set " + first.name() + " from 0 to 3"));

    setImage("app:2");
    complete("2");
    assertThat(images()).containsExactly("app:2", "app:2", "app:2");

    setImage("app:1");
    complete("3");
    assertThat(sets()).hasSize(2);
    assertThat(cluster.get(ReplicaSet.TYPE, first.name()).annotations())
        .containsEntry(Revisions.REVISION, "3")
        .containsEntry(Revisions.HISTORY, "1");
  }

  @Test
  void aRolloutThatStallsKeepsTheOldPodsAndTimesOut() {
    cluster.client.create(deployment("web", 3));
    complete("1");
    setImage("app:broken");
    eventually(
        () ->
            assertThat(web().status().updatedReplicas() + "/" + web().status().replicas())
                .isEqualTo("1/4"));

    Duration waited =
        cluster.advanceUntil(
            Duration.ofMinutes(1),
            () ->
                assertThat(condition(web(), "Progressing"))
                    .isEqualTo("False ProgressDeadlineExceeded"));

    assertThat(waited).isGreaterThan(Duration.ofMinutes(10));
    assertThat(condition(web(), "Available")).isEqualTo("True MinimumReplicasAvailable");
    assertThat(images()).containsExactly("app:1", "app:1", "app:1", "app:broken");
  }

  @Test
  void aPausedDeploymentScalesButDoesNotRoll() {
    cluster.client.create(deployment("web", 1));
    complete("1");
    cluster.edit(
        Deployment.TYPE,
        "web",
        web -> withImage(web, "app:2").editSpec(spec -> spec.withPaused(true).withReplicas(2)));
    eventually(
        () -> {
          assertThat(condition(web(), "Progressing")).isEqualTo("Unknown DeploymentPaused");
          assertThat(images()).containsExactly("app:1", "app:1");
        });

    cluster.edit(
        Deployment.TYPE,
        "web",
        web -> web.editSpec(spec -> spec.withPaused(false).withRevisionHistoryLimit(0)));
    complete("2");
    eventually(() -> assertThat(sets()).hasSize(1));
  }

  @Test
  void recreateWaitsForTheLastOldPodToEnd() {
    cluster.client.create(node("a"));
    cluster.client.create(
        deployment("web", 1)
            .editSpec(spec -> spec.editStrategy(strategy -> strategy.withType("Recreate"))));
    eventually(
        () -> assertThat(pods()).extracting(pod -> pod.spec().nodeName()).containsExactly("a"));
    complete("1");

    setImage("app:2");
    eventually(() -> assertThat(web().status().replicas()).isZero());
    assertThat(sets()).hasSize(1);

    cluster.finishDeleting(pods().getFirst());
    eventually(() -> assertThat(images()).containsExactly("app:2"));
  }

  @Test
  void takesAnotherNameWhenTheHashIsTaken() {
    cluster.client.create(deployment("web", 0));
    complete("1");
    cluster.edit(
        ReplicaSet.TYPE,
        sets().getFirst().name(),
        set ->
            set.editSpec(
                spec ->
                    spec.editTemplate(
                        template -> template.editSpec(pod -> pod.withHostname("other")))));

    complete("2");
    assertThat(web().status().collisionCount()).isEqualTo(1);
  }

  @Test
  void adoptsWhatAnOrphaningDeletionLeft() {
    cluster.client.create(deployment("web", 2));
    complete("1");
    List<String> pods = pods().stream().map(Pod::uid).toList();
    cluster.client.delete(web(), DeleteOptions.EMPTY.withPropagationPolicy("Orphan"));
    eventually(() -> assertThat(cluster.list(Deployment.TYPE, "")).isEmpty());

    cluster.client.create(deployment("web", 2));
    complete("1");
    assertThat(pods()).extracting(Pod::uid).isEqualTo(pods);

    cluster.client.delete(web());
    eventually(() -> assertThat(pods()).isEmpty());
  }

  /// Readies pods as they appear, until the status is what `kubectl rollout status` waits for.
  private void complete(String revision) {
    eventually(
        () -> {
          cluster.runAll("app=web");
          Deployment web = web();
          DeploymentStatus status = web.status();
          assertThat(web.annotations()).containsEntry(Revisions.REVISION, revision);
          assertThat(status.observedGeneration()).isEqualTo(web.metadata().generation());
          assertThat(
                  List.of(status.replicas(), status.updatedReplicas(), status.availableReplicas()))
              .containsOnly(web.spec().replicas());
          assertThat(condition(web, "Progressing")).isEqualTo("True NewReplicaSetAvailable");
        });
  }

  private void setImage(String image) {
    cluster.edit(Deployment.TYPE, "web", web -> withImage(web, image));
  }

  private Deployment web() {
    return cluster.get(Deployment.TYPE, "web");
  }

  private List<ReplicaSet> sets() {
    return cluster.list(ReplicaSet.TYPE, "app=web");
  }

  private List<Pod> pods() {
    return cluster.list(Pod.TYPE, "app=web");
  }

  private List<String> images() {
    return pods().stream().map(pod -> pod.spec().containers().getFirst().image()).sorted().toList();
  }
}
