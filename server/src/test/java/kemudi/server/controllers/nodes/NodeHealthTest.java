package kemudi.server.controllers.nodes;

import static kemudi.server.controllers.Samples.node;
import static kemudi.server.controllers.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Taint;
import kemudi.model.net.Cidr;
import kemudi.model.workload.StatusConditions;
import kemudi.model.workload.Taints;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeHealthTest {
  private static final String PREFIX = "node.kubernetes.io/";

  @ParameterizedTest
  @CsvSource({
    "1, 0, true, LOCAL",
    "1, 1, true, LOCAL",
    "1, 2, false, LOCAL",
    "1, 2, true, TOTAL",
    "2, 2, true, LOCAL",
    "3, 3, true, LOCAL",
    "2, 3, true, WIDE",
    "0, 1, false, TOTAL"
  })
  void sizesAnOutage(int ready, int notReady, boolean ownIsReady, NodeHealth.Outage outage) {
    assertThat(NodeHealth.Outage.of(ready, notReady, ownIsReady)).isEqualTo(outage);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      True    | LOCAL | not-ready:NoSchedule unreachable:NoExecute mine:NoExecute | mine:NoExecute
      False   | LOCAL | mine:NoSchedule       | mine:NoSchedule not-ready:NoSchedule not-ready:NoExecute
      Unknown | LOCAL | not-ready:NoExecute   | unreachable:NoSchedule unreachable:NoExecute
      Unknown | WIDE  | not-ready:NoSchedule  | unreachable:NoSchedule
      Unknown | WIDE  | unreachable:NoExecute | unreachable:NoExecute unreachable:NoSchedule
      Unknown | TOTAL | unreachable:NoExecute | unreachable:NoSchedule
      """)
  void taintsFollowReadiness(String ready, NodeHealth.Outage outage, String before, String after) {
    List<Taint> taints =
        Stream.of(before.split(" ", -1))
            .map(text -> text.split(":", -1))
            .map(parts -> Taints.of(PREFIX + parts[0], parts[1]))
            .toList();
    Node node =
        StatusConditions.set(node("a"), StatusConditions.of("Ready", ready, "", ""), Instant.EPOCH)
            .editSpec(spec -> spec.withTaints(taints));

    assertThat(NodeHealth.taints(node, outage, Instant.EPOCH))
        .extracting(taint -> taint.key().replace(PREFIX, "") + ":" + taint.effect())
        .containsExactly(after.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {key: other, operator: Exists}                                                                  | 0
      {key: one, operator: Exists}                                                                    | 0
      {operator: Exists}                                                                              |
      {key: one, operator: Exists, tolerationSeconds: 60}, {operator: Exists}                         | 60
      {key: one, operator: Exists, tolerationSeconds: 60}, {operator: Exists, tolerationSeconds: 5}   | 5
      {operator: Exists, tolerationSeconds: -1}                                                       | 0
      """)
  void aPodStaysForTheShortestOfItsTolerations(String tolerations, Long seconds) {
    List<Taint> taints =
        List.of(Taints.of("one", Taints.NO_EXECUTE), Taints.of("two", Taints.NO_EXECUTE));
    assertThat(
            TaintEvictor.allowance(
                pod("p", "web", "tolerations: [" + tolerations + "]").spec(), taints))
        .isEqualTo(Optional.ofNullable(seconds).map(Duration::ofSeconds));
  }

  @Test
  void aPodRangeOverlapsNoneThatIsTaken() {
    Cidr range = Cidr.parse("10.244.0.0/22");
    assertThat(
            PodRangeAllocator.firstFree(
                range, List.of(Cidr.parse("10.244.0.0/23"), Cidr.parse("10.244.2.128/25"))))
        .contains(Cidr.parse("10.244.3.0/24"));
    assertThat(PodRangeAllocator.firstFree(range, List.of(range))).isEmpty();
  }
}
