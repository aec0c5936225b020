package kemudi.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class PagesTest {
  @Test
  void theReadmeAndTheFirstAppWorkAsWritten(@Testnet.Size(1) Testnet net) {
    Reader reader = Reader.at(net.host(1));
    reader.follow("README.md");
    reader.follow("docs/first-app.md");
  }

  /// What takes more machines is marked, and the tests of those stories read the same manifests.
  @Test
  void theExamplesWorkAsWritten(@Testnet.Size(1) Testnet net) {
    Reader reader = Reader.at(net.host(1));
    reader.follow("examples/README.md");
    for (String example :
        List.of(
            "node-port-range", "three-machines", "join-a-node", "source-build", "own-registry")) {
      reader.follow("examples/" + example + "/README.md");
    }
  }

  @Test
  void aPageIsReadAsItsMarksSay() {
    List<Step> steps =
        Step.allOf(
            """
            <!-- not run: no way out -->
            ```sh
            curl example.com
            ```

            ```sh
            kubectl get pods   # exits with 1
            ```

            ```text
            web-…   1/1   Running
            ```
            """);

    assertThat(steps).singleElement().matches(step -> step.onlyLooks() && step.exitCode() == 1);
    assertThat("web-x 1/1 Running").containsPattern(steps.getFirst().output());
    assertThat("web-x 0/1 Running").doesNotContainPattern(steps.getFirst().output());
  }
}
