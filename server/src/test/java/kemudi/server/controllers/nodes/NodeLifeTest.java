package kemudi.server.controllers.nodes;

import static kemudi.server.controllers.Samples.node;
import static kemudi.server.controllers.Samples.pod;
import static kemudi.server.controllers.TestCluster.condition;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Taint;
import kemudi.model.client.Query;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.Taints;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeLifeTest {
  private static final String FIVE_MINUTES =
      "tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]";

  @AutoClose final TestCluster cluster = new TestCluster();

  @BeforeEach
  void twoNodesWithAPodOnTheSecond() {
    cluster.client.create(node("a"));
    eventually(() -> assertThat(cluster.get(Node.TYPE, "a").spec().podCIDR()).isNotEmpty());
    cluster.client.create(node("b"));
    eventually(
        () ->
            assertThat(cluster.client.list(Node.TYPE, Query.ALL).items())
                .allMatch(node -> node.spec().taints().isEmpty())
                .extracting(node -> node.spec().podCIDR())
                .containsExactly("10.244.0.0/24", "10.244.1.0/24"));
    cluster.client.create(pod("one", "web", "nodeName: b, " + FIVE_MINUTES));
    cluster.run("one");
  }

  @Test
  void aSilentNodeLosesItsPodsAfterTheGraceAndTheToleration() {
    Duration grace =
        cluster.advanceUntil(
            Duration.ofSeconds(10),
            () -> {
              heartbeat("a");
              assertThat(condition(cluster.get(Node.TYPE, "b"), "Ready"))
                  .isEqualTo("Unknown NodeStatusUnknown");
            });
    assertThat(grace).isGreaterThanOrEqualTo(Duration.ofSeconds(50));
    eventually(() -> assertThat(PodFacts.isReady(one())).isFalse());
    assertThat(effects("b")).containsExactly("NoSchedule", "NoExecute");

    cluster.advanceUntil(
        Duration.ofSeconds(20),
        () -> {
          heartbeat("a");
          assertThat(one().isDeleting()).isTrue();
        });
    assertThat(cluster.server.timers().elapsed()).isGreaterThanOrEqualTo(Duration.ofSeconds(350));
    assertThat(condition(one(), "DisruptionTarget")).isEqualTo("True DeletionByTaintManager");
    assertThat(effects("a")).isEmpty();

    cluster.edit(
        Node.TYPE,
        "b",
        node ->
            node.editSpec(
                spec -> spec.addToTaints(Taints.of(Taints.OUT_OF_SERVICE, Taints.NO_EXECUTE))));
    eventually(() -> assertThat(cluster.list(Pod.TYPE, "")).isEmpty());
  }

  @Test
  void aServerThatHearsFromNoNodeEvictsNothing() {
    cluster.advanceUntil(
        Duration.ofSeconds(5), () -> assertThat(PodFacts.isReady(one())).isFalse());
    eventually(
        () -> assertThat(List.of(effects("a"), effects("b"))).containsOnly(List.of("NoSchedule")));
    cluster.server.context().informers().of(Node.TYPE).awaitSeen(cluster.get(Node.TYPE, "b"));
    cluster.server.timers().advance(Duration.ofHours(1));

    cluster.editStatus(Node.TYPE, "b", node -> node.withStatus(node("b").status()));
    eventually(() -> assertThat(effects("b")).isEmpty());
    eventually(() -> assertThat(effects("a")).containsExactly("NoSchedule", "NoExecute"));
    assertThat(one().isDeleting()).isFalse();
  }

  @Test
  void aServerThatHearsOnlyItsOwnNodeEvictsNothing() {
    cluster.client.create(node("own"));
    cluster.advanceUntil(
        Duration.ofSeconds(5),
        () -> {
          heartbeat("own");
          assertThat(List.of(effects("own"), effects("a"), effects("b")))
              .containsExactly(List.of(), List.of("NoSchedule"), List.of("NoSchedule"));
        });
    cluster.advanceUntil(
        Duration.ofSeconds(20),
        () -> {
          heartbeat("own");
          assertThat(cluster.server.timers().elapsed()).isGreaterThan(Duration.ofMinutes(10));
        });
    assertThat(effects("b")).containsExactly("NoSchedule");
    assertThat(one().isDeleting()).isFalse();
  }

  @Test
  void aTaintThatIsNotToleratedEvictsAtOnce() {
    cluster.edit(
        Node.TYPE,
        "b",
        node -> node.editSpec(spec -> spec.addToTaints(Taints.of("repair", Taints.NO_EXECUTE))));
    eventually(() -> assertThat(one().isDeleting()).isTrue());
  }

  @Test
  void removingATaintCallsOffTheEviction() {
    String tolerates =
        "tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: %d}]";
    cluster.client.create(pod("brief", "web", "nodeName: b, " + tolerates.formatted(5)));
    cluster.client.create(pod("patient", "web", "nodeName: b, " + tolerates.formatted(600)));
    cluster.client.create(pod("witness", "web", "nodeName: a, " + tolerates.formatted(630)));
    for (String name : List.of("a", "b")) {
      cluster.edit(
          Node.TYPE,
          name,
          node -> node.editSpec(spec -> spec.addToTaints(Taints.of("repair", Taints.NO_EXECUTE))));
    }
    cluster.advanceUntil(
        Duration.ofMillis(200),
        () -> {
          List.of("a", "b").forEach(this::heartbeat);
          assertThat(cluster.get(Pod.TYPE, "brief").isDeleting()).isTrue();
        });
    cluster.edit(Node.TYPE, "b", node -> node.editSpec(spec -> spec.withTaints(List.of())));
    cluster.server.context().informers().of(Node.TYPE).awaitSeen(cluster.get(Node.TYPE, "b"));
    cluster.advanceUntil(
        Duration.ofSeconds(20),
        () -> {
          List.of("a", "b").forEach(this::heartbeat);
          assertThat(cluster.get(Pod.TYPE, "witness").isDeleting()).isTrue();
        });
    assertThat(cluster.get(Pod.TYPE, "patient").isDeleting()).isFalse();
  }

  @Test
  void aDeletedNodesPodsAndRangeAreGivenUp() {
    cluster.client.delete(cluster.get(Node.TYPE, "b"));
    cluster.client.create(node("c"));
    eventually(
        () -> assertThat(cluster.get(Node.TYPE, "c").spec().podCIDR()).isEqualTo("10.244.1.0/24"));

    assertThat(
            cluster.advanceUntil(
                Duration.ofSeconds(5), () -> assertThat(cluster.list(Pod.TYPE, "")).isEmpty()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(40));
  }

  @Test
  void anUnboundPodThatAFinalizerHoldsFailsWhenItIsDeleted() {
    Pod held =
        pod("held", "web", "schedulerName: other")
            .editMetadata(metadata -> metadata.addToFinalizers("example.com/hold"));
    cluster.client.delete(cluster.client.create(held));
    eventually(
        () -> assertThat(cluster.get(Pod.TYPE, "held").status().phase()).isEqualTo("Failed"));
  }

  private void heartbeat(String node) {
    Lease lease = Lease.TYPE.named(new ObjectKey("kube-node-lease", node));
    cluster.client.createIfAbsent(lease);
    Lease renewed =
        cluster.client.update(
            cluster
                .client
                .get(Lease.TYPE, lease.key())
                .editSpec(spec -> spec.withRenewTime(cluster.server.timers().instant())));
    cluster
        .server
        .context()
        .informers()
        .of(Lease.TYPE, Query.in("kube-node-lease"))
        .awaitSeen(renewed);
  }

  private Pod one() {
    return cluster.get(Pod.TYPE, "one");
  }

  private List<String> effects(String node) {
    return cluster.get(Node.TYPE, node).spec().taints().stream().map(Taint::effect).toList();
  }
}
