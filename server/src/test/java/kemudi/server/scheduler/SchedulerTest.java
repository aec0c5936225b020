package kemudi.server.scheduler;

import static kemudi.server.controllers.Samples.cpu;
import static kemudi.server.controllers.Samples.node;
import static kemudi.server.controllers.Samples.pod;
import static kemudi.server.controllers.TestCluster.condition;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.TestCluster;
import kemudi.server.controllers.ownership.Batches;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void aPodSaysWhyItWaitsAndIsBoundAsSoonAsItCanBe() {
    cluster.client.create(pod("one", "web", "nodeSelector: {disk: ssd}"));
    eventually(() -> assertThat(why("one")).isEqualTo("no nodes available to schedule pods"));
    assertThat(condition(cluster.get(Pod.TYPE, "one"), "PodScheduled"))
        .isEqualTo("False Unschedulable");

    cluster.client.create(node("a"));
    eventually(
        () ->
            assertThat(cluster.events("FailedScheduling"))
                .contains(
                    "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector."
                        + " preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling."));

    cluster.edit(
        Node.TYPE, "a", node -> node.editMetadata(metadata -> metadata.putInLabels("disk", "ssd")));
    eventually(
        () ->
            assertThat(cluster.events("Scheduled"))
                .containsExactly("Successfully assigned default/one to a"));
    assertThat(StatusConditions.isTrue(cluster.get(Pod.TYPE, "one"), "PodScheduled")).isTrue();
  }

  @Test
  void aBurstNeverOverfillsANodeAndAFinishedPodMakesRoom() {
    cluster.client.create(node("a"));
    Batches.atOnce(
        IntStream.range(0, 12).boxed().toList(),
        i -> cluster.client.create(pod("p" + i, "web", cpu("500m"))));
    eventually(
        () ->
            assertThat(cluster.list(Pod.TYPE, ""))
                .filteredOn(pod -> why(pod.name()).contains("1 Insufficient cpu"))
                .hasSize(8));
    eventually(() -> assertThat(bound()).hasSize(4));

    cluster.editStatus(
        Pod.TYPE,
        bound().getFirst(),
        pod -> pod.editStatus(status -> status.withPhase("Succeeded")));
    eventually(() -> assertThat(bound()).hasSize(5));
  }

  @Test
  void leavesGatedPodsAndThoseOfOtherSchedulersAlone() {
    cluster.client.create(node("a"));
    cluster.client.create(pod("gated", "web", "schedulingGates: [{name: example.com/wait}]"));
    cluster.client.create(pod("foreign", "web", "schedulerName: other"));
    cluster.client.create(pod("plain", "web", ""));
    eventually(() -> assertThat(bound()).containsExactly("plain"));

    cluster.edit(
        Pod.TYPE, "gated", pod -> pod.editSpec(spec -> spec.withSchedulingGates(List.of())));
    eventually(() -> assertThat(bound()).containsExactly("gated", "plain"));
  }

  @Test
  void aPodFollowsTheOneThatItRequires() {
    List.of("a", "b").forEach(name -> cluster.client.create(node(name)));
    cluster.client.create(
        pod(
            "web",
            "web",
            """
        affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {app: db}}}]}}"""));
    eventually(() -> assertThat(why("web")).contains("2 node(s) didn't match pod affinity rules"));

    cluster.client.create(pod("db", "db", "nodeName: b"));
    eventually(() -> assertThat(cluster.get(Pod.TYPE, "web").spec().nodeName()).isEqualTo("b"));
  }

  @Test
  void preemptsAndHoldsTheRoomAgainstLesserPods() {
    cluster.client.create(node("a"));
    Pod victim = cluster.client.create(pod("victim", "web", cpu("1500m")));
    eventually(() -> assertThat(bound()).containsExactly("victim"));

    cluster.client.create(
        pod(
            "urgent",
            "web",
            "priorityClassName: system-cluster-critical, priority: 2000000000, " + cpu("2")));
    eventually(() -> assertThat(cluster.get(Pod.TYPE, "victim").isDeleting()).isTrue());
    assertThat(condition(cluster.get(Pod.TYPE, "victim"), "DisruptionTarget"))
        .isEqualTo("True PreemptionByScheduler");
    assertThat(cluster.get(Pod.TYPE, "urgent").status().nominatedNodeName()).isEqualTo("a");

    cluster.client.create(pod("small", "web", cpu("100m")));
    eventually(() -> assertThat(why("small")).contains("Insufficient cpu"));
    cluster.finishDeleting(victim);
    eventually(() -> assertThat(bound()).containsExactly("urgent"));
  }

  private String why(String pod) {
    return StatusConditions.find(cluster.get(Pod.TYPE, pod), "PodScheduled")
        .map(Condition::message)
        .orElse("");
  }

  private List<String> bound() {
    return cluster.list(Pod.TYPE, "").stream()
        .filter(pod -> !pod.spec().nodeName().isEmpty())
        .map(Pod::name)
        .toList();
  }
}
