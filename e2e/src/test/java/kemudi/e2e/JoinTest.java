package kemudi.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Trio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// A cluster of three, as `token` and `join` leave it.
@ExtendWith(Clusters.class)
class JoinTest {
  @Test
  void workersAreReadyAtTheirAddresses(Trio trio) {
    for (Host worker : trio.workers()) {
      String node = "node/" + worker.name();
      assertThat(trio.kubectl().field(node, "{.status.conditions[?(@.type=='Ready')].status}"))
          .isEqualTo("True");
      assertThat(trio.kubectl().field(node, "{.status.addresses[?(@.type=='InternalIP')].address}"))
          .isEqualTo(worker.address());
      assertThat(worker.kemudi("status").output())
          .contains("(worker)", "https://10.10.0.1:6443", "host1");
    }
  }
}
