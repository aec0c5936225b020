package kemudi.node.pods;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.Quantity;
import kemudi.model.workload.PodRequests;
import kemudi.node.runtime.PodGroups;
import org.junit.jupiter.api.Test;

class ResizeTest extends OnANode {
  private static final String SMALL = "{requests: {cpu: 500m}, limits: {cpu: '1', memory: 8Mi}}";
  private static final String LARGE = "{requests: {cpu: '1'}, limits: {cpu: '2', memory: 16Mi}}";

  private static ResourceRequirements size(String yaml) {
    return new ResourceRequirements(Manifests.yaml(yaml));
  }

  private void resize(String yaml) {
    synchronized (node.api) {
      node.api.put(
          pod("web")
              .editSpec(spec -> spec.editEachOfContainers(each -> each.withResources(size(yaml)))));
    }
  }

  private ContainerStatus container() {
    return status("web").containerStatuses().getFirst();
  }

  private void assertSettledAt(String yaml) {
    assertThat(container().resources()).isEqualTo(size(yaml));
    assertThat(container().allocatedResources()).isEqualTo(size(yaml).requests());
    assertThat(status("web").conditions()).noneMatch(each -> each.type().startsWith("PodResize"));
  }

  @Test
  void growsAndShrinksWithoutARestart() {
    run("web", "containers: [{name: a, resources: %s}]".formatted(SMALL));
    resize(LARGE);
    eventually(() -> assertSettledAt(LARGE));
    assertThat(node.runtime.resized.get("a").getCpuQuota()).isEqualTo(200_000);
    assertThat(node.limits).containsEntry("web", new PodGroups.Limits(1024, 200_000, 16 << 20));
    resize(SMALL);
    eventually(() -> assertSettledAt(SMALL));
    eventually(
        () ->
            assertThat(node.limits)
                .containsEntry("web", new PodGroups.Limits(512, 100_000, 8 << 20)));
    assertThat(node.runtime.running()).containsExactly("a#0");
  }

  @Test
  void restartsWhereThePolicySaysSoEvenIfTheContainerLeavesPolitely() {
    run(
        "web",
        "{restartPolicy: OnFailure, containers: [{name: a, resources: %s, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}]}"
            .formatted(SMALL));
    resize(LARGE);
    eventually(() -> assertThat(node.runtime.running()).containsExactly("a#1"));
    eventually(() -> assertSettledAt(LARGE));
    assertThat(node.runtime.configs.get("a").getLinux().getResources().getMemoryLimit())
        .isEqualTo(16 << 20);
    assertThat(node.runtime.resized).isEmpty();
  }

  @Test
  void waitsForRoomAndMeanwhileRestartsAtTheOldSize() {
    run("web", "containers: [{name: a, resources: %s}]".formatted(SMALL));
    run(
        "other",
        "{restartPolicy: Never, containers: [{name: b, resources: {requests: {cpu: 1200m}}}]}");
    resize(LARGE);
    eventually(
        () ->
            assertThat(condition("web", "PodResizePending"))
                .contains(
                    "Deferred: Node didn't have enough resource: cpu, requested: 1000, used: 1200, capacity: 2000"));
    node.runtime.exit("a", 1);
    eventually(() -> assertThat(node.runtime.running()).contains("a#1"));
    assertThat(node.runtime.configs.get("a").getLinux().getResources().getCpuShares())
        .isEqualTo(512);
    node.runtime.exit("b", 0);
    inTime(() -> assertSettledAt(LARGE));
  }

  @Test
  void remembersWhatItGaveAcrossARestartOfTheDaemon() {
    run("web", "containers: [{name: a, resources: %s}]".formatted(SMALL));
    resize(LARGE);
    eventually(() -> assertSettledAt(LARGE));
    node.stop();
    node.runtime.resized.clear();
    resize("{requests: {cpu: '3'}, limits: {cpu: '3', memory: 16Mi}}");
    node.start();
    eventually(
        () ->
            assertThat(condition("web", "PodResizePending"))
                .contains(
                    "Infeasible: Node didn't have enough capacity: cpu, requested: 3000, capacity: 2000"));
    assertThat(container().resources()).isEqualTo(size(LARGE));
    assertThat(node.runtime.resized).isEmpty();
    assertThat(PodRequests.of(pod("web")))
        .as("what the scheduler counts")
        .containsEntry("cpu", Quantity.of(1));
  }

  @Test
  void lowersNoMemoryLimitBelowTheUse() {
    run("web", "containers: [{name: a, resources: %s}]".formatted(LARGE));
    node.used.put("web", 10L << 20);
    resize(SMALL);
    eventually(
        () ->
            assertThat(condition("web", "PodResizeInProgress").orElseThrow())
                .startsWith("Error: cannot decrease memory limits"));
    assertThat(container().resources()).isEqualTo(size(LARGE));
    assertThat(node.limits.get("web").memoryBytes()).isEqualTo(16 << 20);
    node.used.clear();
    inTime(() -> assertSettledAt(SMALL));
  }
}
