package kemudi.server.controllers.deploymentconfigs;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentConfigRollback;
import kemudi.model.api.openshift.apps.DeploymentRequest;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.object.ObjectKey;
import kemudi.server.controllers.TestCluster;
import kemudi.server.kinds.deploymentconfigs.Version;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeploymentConfigTest {
  private static final ObjectKey WEB = new ObjectKey("default", "web");
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  private void create(String moreSpec) {
    cluster.server.create(
        DeploymentConfig.TYPE,
        """
        metadata: {name: web, namespace: default}
        spec:
          replicas: 2
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: one}]}}
          %s"""
            .formatted(moreSpec));
  }

  private void setImage(String image) {
    cluster.edit(
        DeploymentConfig.TYPE,
        "web",
        config ->
            config.editSpec(
                spec ->
                    spec.editTemplate(
                        template ->
                            template.editSpec(
                                pod -> pod.editEachOfContainers(each -> each.withImage(image))))));
  }

  private List<String> versions() {
    return Version.allOf(cluster.get(DeploymentConfig.TYPE, "web"), cluster.client).stream()
        .map(version -> version.name() + " " + version.phase() + " " + version.replicas())
        .toList();
  }

  private void await(String... expected) {
    eventually(() -> assertThat(versions()).containsExactly(expected));
  }

  private void runUntil(String... expected) {
    eventually(
        () -> {
          cluster.runAll("app=web");
          assertThat(versions()).containsExactly(expected);
        });
  }

  private void awaitProgress(String expected) {
    eventually(
        () ->
            assertThat(
                    TestCluster.condition(cluster.get(DeploymentConfig.TYPE, "web"), "Progressing"))
                .isEqualTo(expected));
  }

  @Test
  void rollsOnePodAtATimeAndScales() {
    create("");
    runUntil("web-1 COMPLETE 2");
    setImage("two");
    await("web-1 COMPLETE 2", "web-2 RUNNING 1");
    eventually(() -> assertThat(cluster.list(Pod.TYPE, "deployment=web-2")).hasSize(1));
    cluster.run(cluster.list(Pod.TYPE, "deployment=web-2").getFirst().name());
    await("web-1 COMPLETE 1", "web-2 RUNNING 2");
    runUntil("web-1 COMPLETE 0", "web-2 COMPLETE 2");
    awaitProgress("True NewReplicationControllerAvailable");
    cluster.edit(
        DeploymentConfig.TYPE,
        "web",
        config -> config.editSpec(spec -> spec.withReplicas(3).withRevisionHistoryLimit(1)));
    await("web-1 COMPLETE 0", "web-2 COMPLETE 3");
    setImage("three");
    runUntil("web-2 COMPLETE 0", "web-3 COMPLETE 3");
  }

  @Test
  void aRolloutThatTimesOutGoesBack() {
    create("strategy: {rollingParams: {timeoutSeconds: 20, maxSurge: 0}}");
    runUntil("web-1 COMPLETE 2");
    setImage("broken");
    await("web-1 COMPLETE 1", "web-2 RUNNING 1");
    cluster.advanceUntil(
        Duration.ofSeconds(5),
        () -> assertThat(versions()).containsExactly("web-1 COMPLETE 2", "web-2 FAILED 0"));
    awaitProgress("False ProgressDeadlineExceeded");
  }

  @Test
  void aNewerVersionOvertakesOneThatHangs() {
    create("");
    await("web-1 RUNNING 2");
    setImage("two");
    await("web-1 FAILED 0", "web-2 RUNNING 2");
  }

  @Test
  void recreateStopsTheOldPodsAndRunsItsHookBetween() {
    create(
        "strategy: {type: Recreate, recreateParams: {mid: {failurePolicy: Abort, execNewPod: {containerName: app, command: [migrate]}}}}");
    finishHook("web-1-hook-mid", "Succeeded");
    runUntil("web-1 COMPLETE 2");
    setImage("two");
    await("web-1 COMPLETE 0", "web-2 RUNNING 0");
    eventually(
        () -> {
          cluster.list(Pod.TYPE, "deployment=web-1").forEach(cluster::finishDeleting);
          assertThat(cluster.get(Pod.TYPE, "web-2-hook-mid").spec().containers().getFirst().image())
              .isEqualTo("two");
        });
    finishHook("web-2-hook-mid", "Failed");
    await("web-1 COMPLETE 2", "web-2 FAILED 0");
  }

  private void finishHook(String name, String phase) {
    cluster.editStatus(Pod.TYPE, name, pod -> pod.editStatus(status -> status.withPhase(phase)));
  }

  @Test
  void withNoTriggersOnlyRequestsRollOut() {
    create("triggers: []");
    awaitProgress("Unknown NotStarted");
    DeploymentRequest request = DeploymentRequest.TYPE.empty().withName("web").withForce(true);
    cluster.client.create(DeploymentConfig.TYPE, WEB, "instantiate", request);
    runUntil("web-1 COMPLETE 2");
    setImage("two");
    cluster.client.create(DeploymentConfig.TYPE, WEB, "instantiate", request);
    runUntil("web-1 COMPLETE 0", "web-2 COMPLETE 2");
    eventually(
        () ->
            cluster.client.update(
                new DeploymentConfig(
                    cluster.client.create(
                        DeploymentConfig.TYPE,
                        WEB,
                        "rollback",
                        DeploymentConfigRollback.TYPE
                            .empty()
                            .withName("web")
                            .editSpec(spec -> spec.withIncludeTemplate(true))))));
    runUntil("web-1 COMPLETE 0", "web-2 COMPLETE 0", "web-3 COMPLETE 2");
    assertThat(
            cluster
                .get(ReplicationController.TYPE, "web-3")
                .spec()
                .template()
                .spec()
                .containers()
                .getFirst()
                .image())
        .isEqualTo("one");
  }

  @Test
  void waitsForItsImageAndThenFollowsIt() {
    create(
        "triggers: [{type: ConfigChange}, {type: ImageChange, imageChangeParams: {automatic: true, containerNames: [app], from: {name: 'web:latest'}}}]");
    awaitProgress("Unknown WaitingForImage");
    cluster.server.create(
        ImageStream.TYPE,
        "{metadata: {name: web, namespace: default}, spec: {tags: [{name: latest, reference: true, from: {kind: DockerImage, name: example/a}}]}}");
    runUntil("web-1 COMPLETE 2");
    setImage(" "); // as applying the manifest again does
    eventually(
        () ->
            assertThat(
                    cluster
                        .get(DeploymentConfig.TYPE, "web")
                        .spec()
                        .template()
                        .spec()
                        .containers()
                        .getFirst()
                        .image())
                .isEqualTo("example/a"));
    cluster.edit(
        ImageStream.TYPE,
        "web",
        stream ->
            stream.editSpec(
                spec ->
                    spec.editEachOfTags(tag -> tag.editFrom(from -> from.withName("example/b")))));
    runUntil("web-1 COMPLETE 0", "web-2 COMPLETE 2");
    assertThat(
            cluster
                .get(ReplicationController.TYPE, "web-2")
                .spec()
                .template()
                .spec()
                .containers()
                .getFirst()
                .image())
        .isEqualTo("example/b");
  }
}
