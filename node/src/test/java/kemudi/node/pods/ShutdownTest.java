package kemudi.node.pods;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ShutdownTest extends OnANode {
  @Test
  @Timeout(60)
  void podsStopWithHookAndGraceInOrderAndRunAgainAfterTheBoot() {
    run(
        "logs",
        "priority: 2000001000\nterminationGracePeriodSeconds: 86400\ncontainers: [{name: l}]");
    run(
        "web",
        """
        terminationGracePeriodSeconds: 20
        initContainers: [{name: s, restartPolicy: Always}]
        containers: [{name: a, lifecycle: {preStop: {exec: {command: [drain]}}}}]
        """);
    node.pods.shutDown();
    assertThat(node.hooks).containsExactly("drain");
    assertThat(node.runtime.stops).containsExactly("a 20", "s 20", "l 300");
    assertThat(node.runtime.running()).isEmpty();
    assertThat(status("web").phase()).isEqualTo("Running");
    assertThat(PodFacts.isReady(pod("web"))).isFalse();

    node.stop();
    node.start();
    eventually(
        () -> assertThat(node.runtime.running()).containsExactlyInAnyOrder("a#1", "s#1", "l#1"));
  }

  @Test
  @Timeout(60)
  void aDaemonThatHasJustStartedStopsThePodsThatItAdopts() {
    run("web", "containers: [{name: a, lifecycle: {preStop: {exec: {command: [drain]}}}}]");
    node.stop();
    node.start();
    node.pods.shutDown();
    assertThat(node.hooks).containsExactly("drain");
    assertThat(node.runtime.running()).isEmpty();
  }

  @Test
  @Timeout(60)
  void unfinishedWorkFailsAndWhatComesLaterWaits() {
    run("job", "restartPolicy: OnFailure\ncontainers: [{name: a}]");
    node.pods.shutDown();
    assertThat(status("job").phase()).isEqualTo("Failed");
    assertThat(status("job").reason()).isEqualTo("Terminated");
    assertThat(StatusConditions.isTrue(pod("job"), "DisruptionTarget")).isTrue();

    put("next", "restartPolicy: Never\ncontainers: [{name: b}]");
    eventually(
        () ->
            assertThat(status("next").conditions())
                .anyMatch(each -> each.reason().equals("NodeShutdown")));
    assertThat(status("next").phase()).isEqualTo("Pending");
    assertThat(node.runtime.running()).isEmpty();
  }
}
