package kemudi.server.controllers.replicas;

import static kemudi.server.controllers.Samples.pod;
import static kemudi.server.controllers.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import org.junit.jupiter.api.Test;

class DeletionOrderTest {
  private static final Instant NOW = Instant.parse("2025-01-01T00:00:00Z");

  @Test
  void thePodsWhoseLossCostsLeastGoFirst() {
    List<Pod> expected =
        List.of(
            pod("unbound", "web", ""),
            pod("pending", "web", "nodeName: a"),
            pod("unready", "web", "nodeName: b").editStatus(status -> status.withPhase("Running")),
            cost(ready("cheap", "c", 1000), "-1"),
            ready("crowded", "a", 1000),
            ready("young", "d", 10),
            ready("restarted", "e", 1000)
                .editStatus(
                    status ->
                        status.addToContainerStatuses(ContainerStatus.EMPTY.withRestartCount(3))),
            cost(ready("steady", "f", 900), "nonsense"),
            cost(ready("precious", "g", 1), "5"));

    assertThat(DeletionOrder.sort(expected.reversed(), expected, NOW))
        .extracting(Pod::name)
        .isEqualTo(expected.stream().map(Pod::name).toList());
  }

  private static Pod ready(String name, String node, int seconds) {
    return running(pod(name, "web", "nodeName: " + node), "10.244.0.1", NOW.minusSeconds(seconds));
  }

  private static Pod cost(Pod pod, String cost) {
    return pod.editMetadata(
        metadata -> metadata.putInAnnotations("controller.kubernetes.io/pod-deletion-cost", cost));
  }
}
