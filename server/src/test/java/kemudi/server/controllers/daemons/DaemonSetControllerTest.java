package kemudi.server.controllers.daemons;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.DaemonSetStatus;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.client.PatchType;
import kemudi.model.workload.Taints;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DaemonSetControllerTest {
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  private void start(String more) {
    List.of("a", "b").forEach(name -> cluster.client.create(Samples.node(name)));
    cluster.client.create(
        Samples.object(
            DaemonSet.TYPE,
            "d",
            "spec: {selector: {matchLabels: {app: d}}, %s, %s}"
                .formatted(Samples.template("d"), more)));
    await("a app:1", "b app:1");
    cluster.runAll("");
    eventually(
        () -> assertThat(cluster.get(DaemonSet.TYPE, "d").status().numberAvailable()).isEqualTo(2));
  }

  /// Plays the nodes' part in deletions meanwhile.
  private void await(String... expected) {
    eventually(
        () -> {
          cluster.list(Pod.TYPE, "").stream()
              .filter(Pod::isDeleting)
              .forEach(cluster::finishDeleting);
          assertThat(cluster.list(Pod.TYPE, ""))
              .extracting(
                  pod -> pod.spec().nodeName() + " " + pod.spec().containers().getFirst().image())
              .containsExactlyInAnyOrder(expected);
        });
  }

  private void setImage(String image) {
    cluster.edit(
        DaemonSet.TYPE,
        "d",
        set ->
            set.editSpec(
                spec ->
                    spec.editTemplate(
                        template ->
                            template.editSpec(
                                pod -> pod.editEachOfContainers(each -> each.withImage(image))))));
  }

  @Test
  void rollsNodeByNodeAndIsUndoneByItsRevision() {
    start("");
    ControllerRevision first = cluster.list(ControllerRevision.TYPE, "app=d").getFirst();
    setImage("app:2");
    await("a app:2", "b app:1");
    cluster.runAll("");
    await("a app:2", "b app:2");
    cluster.client.patch(DaemonSet.TYPE, Samples.key("d"), PatchType.STRATEGIC, first.data());
    await("a app:2", "b app:1");
    assertThat(cluster.get(ControllerRevision.TYPE, first.name()).revision()).isEqualTo(3);
  }

  @Test
  void replacesAFailedPodAndTakesItsPodsWithIt() {
    start("");
    cluster.server.timers().advance(Duration.ofSeconds(15));
    Pod failed = cluster.list(Pod.TYPE, "").getFirst();
    cluster.editStatus(
        Pod.TYPE, failed.name(), pod -> pod.editStatus(status -> status.withPhase("Failed")));
    eventually(
        () -> assertThat(cluster.list(Pod.TYPE, "")).map(Pod::uid).doesNotContain(failed.uid()));
    await("a app:1", "b app:1");
    cluster.client.delete(cluster.get(DaemonSet.TYPE, "d"));
    await();
  }

  @Test
  void surgesBesideTheOldPod() {
    start("updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}");
    setImage("app:2");
    await("a app:1", "a app:2", "b app:1");
    cluster.runAll("");
    await("a app:2", "b app:1", "b app:2");
  }

  @Test
  void followsNodesAndTheirTaints() {
    start("updateStrategy: {type: OnDelete}");
    setImage("app:2");
    eventually(() -> assertThat(cluster.list(ControllerRevision.TYPE, "")).hasSize(2));
    cluster.client.create(Samples.node("c").editSpec(spec -> spec.withUnschedulable(true)));
    cluster.edit(
        Node.TYPE,
        "a",
        node -> node.editSpec(spec -> spec.addToTaints(Taints.of("busy", Taints.NO_SCHEDULE))));
    cluster.edit(
        Node.TYPE,
        "b",
        node -> node.editSpec(spec -> spec.addToTaints(Taints.of("out", Taints.NO_EXECUTE))));
    await("a app:1", "c app:2");
    eventually(
        () ->
            assertThat(cluster.get(DaemonSet.TYPE, "d").status())
                .extracting(
                    DaemonSetStatus::desiredNumberScheduled, DaemonSetStatus::numberMisscheduled)
                .containsExactly(1, 1));
  }
}
