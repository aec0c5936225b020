package kemudi.server.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonTrees;
import kemudi.model.json.YamlReader;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Schema;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrategicMergePatchTest {
  private static final Schema.Struct POD = BuiltInSchemas.named(Pod.TYPE.definition());
  private static final JsonObject TARGET =
      YamlReader.readObject(
          """
          metadata: {finalizers: [a, b], labels: {a: b}}
          spec:
            containers: [{name: a}, {name: b, args: [x]}, {name: c}]
            volumes: [{name: v, emptyDir: {}}]
          """);

  private static JsonObject patched(String part, String patch) {
    return StrategicMergePatch.apply(TARGET, JsonObject.of(part, YamlReader.readObject(patch)), POD)
        .object(part);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {containers: [{name: b, args: [z]}]}                 | [{name: a}, {name: b, args: [z]}, {name: c}]
          {containers: [{name: b, args: null}]}                | [{name: a}, {name: b}, {name: c}]
          {containers: [{name: z}, {name: b}]}                 | [{name: z}, {name: a}, {name: b, args: [x]}, {name: c}]
          {containers: [{name: c}, {name: a}]}                 | [{name: b, args: [x]}, {name: c}, {name: a}]
          {containers: [{name: b, $patch: delete}]}            | [{name: a}, {name: c}]
          {containers: [{name: z}, {$patch: replace}]}         | [{name: z}]
          {containers: []}                                     | [{name: a}, {name: b, args: [x]}, {name: c}]
          {$patch: replace, containers: [{name: z}]}           | [{name: z}]
          {$setElementOrder/containers: [{name: c}, {name: b}, {name: a}]} | [{name: c}, {name: b, args: [x]}, {name: a}]
          {$setElementOrder/containers: [{name: a}, {name: z}], containers: [{name: z}, {name: b, $patch: delete}]} | [{name: a}, {name: c}, {name: z}]
          """)
  void mergesAListByKeyInUpstreamsOrder(String patch, String containers) {
    assertThat(patched("spec", patch).array("containers"))
        .isEqualTo(YamlReader.readObject("list: " + containers).array("list"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {finalizers: [c, a]}                       | {finalizers: [c, a, b], labels: {a: b}}
          {$deleteFromPrimitiveList/finalizers: [a]} | {finalizers: [b], labels: {a: b}}
          {labels: {$patch: replace, c: d}}          | {finalizers: [a, b], labels: {c: d}}
          {labels: {$patch: delete}}                 | {finalizers: [a, b], labels: {}}
          {labels: null, annotations: {a: null, b: c}} | {finalizers: [a, b], annotations: {b: c}}
          """)
  void followsDirections(String patch, String metadata) {
    assertThat(patched("metadata", patch)).isEqualTo(YamlReader.readObject(metadata));
  }

  @Test
  void retainKeysClearsTheRestOfAUnion() {
    assertThat(
            patched("spec", "{volumes: [{name: v, $retainKeys: [name, secret], secret: {}}]}")
                .array("volumes"))
        .containsExactly(YamlReader.readObject("{name: v, secret: {}}"));
  }

  @Test
  void aDisruptionBudgetsSelectorIsReplacedWhole() {
    JsonObject patch = YamlReader.readObject("spec: {selector: {matchLabels: {c: d}}}");
    JsonObject budget = YamlReader.readObject("spec: {selector: {matchLabels: {a: b}}}");
    assertThat(
            StrategicMergePatch.apply(
                budget, patch, BuiltInSchemas.named(PodDisruptionBudget.TYPE.definition())))
        .isEqualTo(patch);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {containers: [{image: x}]}       | 500 | does not contain declared merge key: name
          {$patch: x}                      | 500 | unknown patch type
          {$retainKeys: [a], b: 1}         | 400 | invalid patch format of retainKeys
          {$setElementOrder: []}           | 400 | invalid patch format of setElementOrder list
          {$deleteFromPrimitiveList: []}   | 400 | invalid patch format of primitive list
          {$setElementOrder/containers: [{name: a}], containers: [{name: b}]} | 500 | match $setElementOrder list
          """)
  void refusesWithUpstreamsCodes(String patch, int code, String why) {
    assertThatThrownBy(() -> patched("spec", patch))
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Provide
  Arbitrary<List<String>> names() {
    return Arbitraries.of("a", "b", "c", "d", "e", "f").list().uniqueElements().ofMaxSize(6);
  }

  private static JsonObject pod(List<String> containers) {
    return JsonObject.of(
        "spec",
        JsonObject.of(
            "containers", JsonArray.from(containers, name -> JsonObject.of("name", name))));
  }

  @Property
  void bothListsKeepTheirOrder(
      @ForAll("names") List<String> old, @ForAll("names") List<String> sent) {
    JsonObject once = StrategicMergePatch.apply(pod(old), pod(sent), POD);
    List<String> names =
        Pod.TYPE.view(once).spec().containers().stream().map(Container::name).toList();
    assertThat(names.stream().filter(sent::contains)).containsExactlyElementsOf(sent);
    assertThat(names.stream().filter(name -> !sent.contains(name)))
        .containsExactlyElementsOf(old.stream().filter(name -> !sent.contains(name)).toList());
    assertThat(StrategicMergePatch.apply(once, pod(sent), POD)).isSameAs(once);
  }

  @Provide
  Arbitrary<JsonObject> nonsense() {
    return JsonTrees.objectsOf(
        "containers",
        "name",
        "a",
        "$patch",
        "delete",
        "replace",
        "$retainKeys",
        "$setElementOrder/containers",
        "$deleteFromPrimitiveList/containers");
  }

  @Property(tries = 3000)
  void anyPatchIsAppliedOrRefused(@ForAll("nonsense") JsonObject patch) {
    try {
      assertThat(StrategicMergePatch.apply(TARGET, JsonObject.of("spec", patch), POD).toString())
          .doesNotContain("\"$patch\":");
    } catch (ApiException e) {
      assertThat(e.code()).isIn(400, 500);
    }
  }
}
