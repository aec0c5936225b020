package kemudi.e2e.api;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Clusters.class)
class CustomKindApiTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x-kubernetes-preserve-unknown-fields: true | true
          properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}} | true
          properties: {spec: {type: object, properties: {size: {type: integer}}}} | false
          """)
  void kubectlExplainsAndChecksAsFarAsTheSchemaGoes(String schema, boolean open, Kubectl kubectl) {
    Stage stage = new Stage(kubectl);
    // kubectl remembers the resources of earlier runs, so each has a plural of its own.
    String plural = kubectl.namespace();
    String group = kubectl.namespace() + ".example";
    stage.create(
        "apiextensions.k8s.io/v1 CustomResourceDefinition",
        plural + "." + group,
        """
        spec: {group: %s, scope: Namespaced, names: {kind: Thing, plural: %s}, versions: [
          {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: Ours., %s}}}]}"""
            .formatted(group, plural, schema));
    try {
      eventually(() -> assertThat(kubectl.run("explain", plural)).contains("Ours."));
      stage.create(group + "/v1 Thing", "known", "spec: {size: 1}");
      Run odd = stage.attempt(group + "/v1 Thing", "odd", "spec: {odd: 1}");
      assertThat(open ? odd.output() : odd.error())
          .contains(open ? "created" : "unknown field \"spec.odd\"");
    } finally {
      kubectl.run("delete", "crd", plural + "." + group, "--wait=false");
    }
  }
}
