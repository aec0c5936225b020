package kemudi.model.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.NodeCondition;
import org.junit.jupiter.api.Test;

class NodeNewsTest {
  private static final Node NODE = reporting("True", Instant.EPOCH);

  private static Node reporting(String ready, Instant at) {
    return Node.EMPTY.editStatus(
        status ->
            status.addToConditions(
                NodeCondition.EMPTY.withType("Ready").withStatus(ready).withLastHeartbeatTime(at)));
  }

  @Test
  void aHeartbeatIsNoNews() {
    assertThat(NodeNews.differ(NODE, reporting("True", Instant.EPOCH.plusSeconds(300)))).isFalse();
  }

  @Test
  void howANodeIsReachedIsNews() {
    assertThat(
            List.of(
                reporting("Unknown", Instant.EPOCH),
                NODE.editMetadata(metadata -> metadata.putInLabels("a", "b")),
                NODE.editMetadata(metadata -> metadata.putInAnnotations("a", "b")),
                NODE.editStatus(
                    status -> status.addToAddresses(NodeAddress.EMPTY.withAddress("192.0.2.1")))))
        .allMatch(changed -> NodeNews.differ(NODE, changed));
  }
}
