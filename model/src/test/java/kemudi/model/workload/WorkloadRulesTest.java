package kemudi.model.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodCondition;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Taint;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Quantity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      containers add up                      | containers: [C(1), C(2)]                                    | 3
      a larger init container decides        | initContainers: [C(4), C(1)], containers: [C(2)]            | 4
      a sidecar adds to the containers       | initContainers: [SIDECAR(1)], containers: [C(2)]            | 3
      a sidecar adds to later init ones      | initContainers: [SIDECAR(1), C(4)], containers: [C(2)]      | 5
      but not to earlier ones                | initContainers: [C(4), SIDECAR(1)], containers: [C(2)]      | 4
      the pod's own request wins             | resources: {requests: {cpu: '7'}}, containers: [C(2)]       | 7
      overhead comes on top                  | overhead: {cpu: 250m}, containers: [C(1)]                   | 1250m
      """)
  void requests(String name, String spec, String cpu) {
    String yaml =
        spec.replaceAll(
                "SIDECAR\\((\\d)\\)", "{restartPolicy: Always, resources: {requests: {cpu: '$1'}}}")
            .replaceAll("C\\((\\d)\\)", "{resources: {requests: {cpu: '$1'}}}");
    assertThat(PodRequests.of(Pod.EMPTY.withSpec(spec(yaml))))
        .as(name)
        .isEqualTo(Map.of("cpu", Quantity.parse(cpu)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {key: gpu, value: big}                      | true
      {key: gpu, value: small}                    | false
      {key: gpu}                                  | false
      {key: gpu, operator: Exists}                | true
      {operator: Exists}                          | true
      {operator: Exists, effect: NoExecute}       | false
      {key: disk, operator: Exists}               | false
      """)
  void tolerations(String toleration, boolean covers) {
    Taint taint = Taints.of("gpu", Taints.NO_SCHEDULE).withValue("big");
    assertThat(
            Taints.firstBarring(spec("tolerations: [" + toleration + "]"), List.of(taint))
                .isEmpty())
        .isEqualTo(covers);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {matchExpressions: [{key: cores, operator: Gt, values: ['4']}]}                          | true
      {matchExpressions: [{key: cores, operator: Exists}, {key: gpu, operator: Exists}]}       | false
      {matchExpressions: [{key: gpu, operator: Exists}]}, {matchFields: [{key: metadata.name, operator: In, values: [a]}]} | true
      {matchFields: [{key: metadata.name, operator: NotIn, values: [a]}]}                      | false
      {}                                                                                       | false
      """)
  void nodeAffinity(String terms, boolean accepted) {
    Node node =
        Node.TYPE
            .named(ObjectKey.cluster("a"))
            .editMetadata(metadata -> metadata.putInLabels("cores", "8"));
    PodSpec spec =
        spec(
            "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["
                + terms
                + "]}}}");
    assertThat(NodeSelection.accepts(spec, node)).isEqualTo(accepted);
  }

  @Test
  void aConditionsTimeMovesOnlyWithItsStatus() {
    Instant later = Instant.EPOCH.plusSeconds(60);
    Pod pod =
        StatusConditions.set(
            Pod.EMPTY, StatusConditions.of("Ready", "False", "Starting", ""), Instant.EPOCH);

    Pod reworded =
        StatusConditions.set(pod, StatusConditions.of("Ready", "False", "Probing", ""), later);
    assertThat(reworded.status().conditions())
        .extracting(PodCondition::lastTransitionTime)
        .containsExactly(Instant.EPOCH);
    assertThat(
            PodFacts.readySince(
                StatusConditions.set(pod, StatusConditions.of("Ready", "True", "", ""), later)))
        .contains(later);
  }

  private static PodSpec spec(String yaml) {
    return new PodSpec(YamlReader.readObject("{" + yaml + "}"));
  }
}
