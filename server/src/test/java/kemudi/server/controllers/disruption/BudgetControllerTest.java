package kemudi.server.controllers.disruption;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetControllerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      minAvailable: 1     | 1 | 2
      minAvailable: 50%   | 2 | 1
      maxUnavailable: 1   | 2 | 1
      maxUnavailable: 0   | 3 | 0
      """)
  void countsAgainstTheDeploymentsScale(String limit, int desired, int allowed) {
    try (TestCluster cluster = new TestCluster()) {
      cluster.client.create(Samples.deployment("web", 3));
      cluster.client.create(
          Samples.object(
              PodDisruptionBudget.TYPE,
              "b",
              "spec: {selector: {matchLabels: {app: web}}, " + limit + "}"));
      eventually(
          () -> {
            cluster.runAll("");
            PodDisruptionBudget budget = cluster.get(PodDisruptionBudget.TYPE, "b");
            assertThat(budget.status())
                .extracting(
                    "expectedPods", "currentHealthy", "desiredHealthy", "disruptionsAllowed")
                .containsExactly(3, 3, desired, allowed);
            assertThat(TestCluster.condition(budget, "DisruptionAllowed"))
                .isEqualTo(allowed > 0 ? "True SufficientPods" : "False InsufficientPods");
          });
    }
  }
}
