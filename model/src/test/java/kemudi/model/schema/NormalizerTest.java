package kemudi.model.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonTrees;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NormalizerTest {
  private static final Schema.Struct POD = BuiltInSchemas.named(Pod.TYPE.definition());

  private static JsonObject normalize(String definition, String yaml) {
    return Normalizer.normalize(
        YamlReader.readObject(yaml), BuiltInSchemas.named("io.k8s.api." + definition));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          core.v1.Container            | {image: "", args: [], tty: false}       | {name: "", resources: {}}
          core.v1.ContainerPort        | {containerPort: 80, hostPort: 0}        | {containerPort: 80, protocol: TCP}
          core.v1.SecurityContext      | {runAsUser: 0, privileged: null}        | {runAsUser: 0}
          core.v1.ResourceRequirements | {limits: {cpu: 0.5, memory: 1.5Gi}}     | {limits: {cpu: 500m, memory: 1536Mi}}
          core.v1.ConfigMap            | {data: {a: null}}                       | {data: {a: ""}, metadata: {}}
          core.v1.Secret               | {data: {a: "YW\\nJj"}}                  | {data: {a: YWJj}, metadata: {}}
          core.v1.ContainerStateRunning | {startedAt: "2024-02-29T01:00:00.9+01:00"} | {startedAt: "2024-02-29T00:00:00Z"}
          core.v1.ContainerStateRunning | {startedAt: "0001-01-01T00:00:00Z"}    | {startedAt: null}
          coordination.v1.LeaseSpec    | {renewTime: "2024-01-01T00:00:00Z"}     | {renewTime: "2024-01-01T00:00:00.000000Z"}
          """)
  void writesWhatUpstreamWould(String type, String sent, String stored) {
    assertThat(normalize(type, sent)).isEqualTo(YamlReader.readObject(stored));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          core.v1.Container             | {args: [1]}                         | cannot unmarshal number into Go struct field Container.args of type string
          core.v1.ContainerPort         | {containerPort: 2147483648}         | of type int32
          core.v1.ResourceRequirements  | {limits: {cpu: lots}}               | quantities must match
          core.v1.Secret                | {data: {a: "abc"}}                  | illegal base64 data
          core.v1.ContainerStateRunning | {startedAt: "2023-02-29T00:00:00Z"} | parsing time
          """)
  void refusesAValueOfTheWrongType(String type, String sent, String why) {
    assertThatThrownBy(() -> normalize(type, sent))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining(why);
  }

  @Test
  void namesEachUnknownField() {
    List<String> unknown = new ArrayList<>();
    Normalizer.normalize(
        YamlReader.readObject("{Spec: 1, spec: {containers: [{}, {imag: x}]}}"), POD, unknown::add);
    assertThat(unknown).containsExactly("Spec", "spec.containers[1].imag");
  }

  @Provide
  Arbitrary<JsonObject> pods() {
    return JsonTrees.shapedLike(POD);
  }

  @Property
  void aNormalTreeComesBackUntouched(@ForAll("pods") JsonObject pod) {
    JsonObject normal = Normalizer.normalize(pod, POD);
    assertThat(Normalizer.normalize(normal, POD)).isSameAs(normal);
  }

  @Provide
  Arbitrary<JsonObject> nonsense() {
    return JsonTrees.objectsOf(
        "spec", "metadata", "containers", "labels", "overhead", "creationTimestamp", "priority");
  }

  @Property(tries = 1000)
  void anyTreeIsNormalizedOrRefused(@ForAll("nonsense") JsonObject tree) {
    try {
      assertThat(Normalizer.normalize(tree, POD).keys())
          .containsExactly("metadata", "spec", "status");
    } catch (MalformedException e) {
      assertThat(e.getMessage()).containsAnyOf("spec", "metadata");
    }
  }
}
