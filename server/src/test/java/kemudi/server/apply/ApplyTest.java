package kemudi.server.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonTrees;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Schema;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplyTest {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private final Writes map = new Writes(ConfigMap.TYPE);
  private final Writes pod = new Writes(Pod.TYPE);

  private static JsonObject yaml(String text) {
    return YamlReader.readObject(text);
  }

  @Test
  void anApplierOwnsWhatItStates() {
    pod.apply(
        "m",
        "{metadata: {name: p, labels: {a: b}}, spec: {affinity: null, volumes: [], securityContext: {}, containers: [{name: a, ports: [{containerPort: 80}]}]}, status: {phase: X}}");
    assertThat(pod.owners().getFirst().fields().toFieldsV1())
        .isEqualTo(
            yaml(
                """
                f:metadata: {f:labels: {f:a: {}}}
                f:spec:
                  f:affinity: {}
                  f:securityContext: {}
                  f:containers:
                    k:{"name":"a"}:
                      .: {}
                      f:name: {}
                      f:ports:
                        k:{"containerPort":80,"protocol":"TCP"}: {.: {}, f:containerPort: {}}
                """));
  }

  @Test
  void whatIsNoLongerStatedGoesUnlessItIsShared() {
    map.apply("one", "data: {a: x, b: x, c: x}")
        .apply("two", "data: {b: x}")
        .apply("one", "data: {c: x}");
    assertThat(map.live().object("data")).isEqualTo(yaml("{b: x, c: x}"));
    map.apply("one", "{}").apply("two", "{}");
    assertThat(map.live()).isEqualTo(yaml("{apiVersion: v1, kind: ConfigMap, metadata: {}}"));
  }

  @Test
  void othersItemsKeepTheirPlaces() {
    pod.apply("one", "metadata: {finalizers: [a, b]}")
        .update("two", "metadata: {finalizers: [a, x, b, z]}")
        .apply("one", "metadata: {finalizers: [c, b]}");
    assertThat(pod.live().object("metadata").array("finalizers").strings())
        .containsExactly("x", "c", "b", "z");
  }

  @Test
  void aConflictNamesEachOwnerAndField() {
    pod.apply("one", "spec: {containers: [{name: a, image: i}]}")
        .update("u", "spec: {hostname: h}");
    assertThatThrownBy(() -> pod.apply("two", "spec: {hostname: j}"))
        .hasMessage("Apply failed with 1 conflict: conflict with \"u\" using v1: .spec.hostname");
    assertThatThrownBy(
            () -> pod.apply("two", "spec: {hostname: j, containers: [{name: a, image: j}]}"))
        .hasMessage(
            """
            Apply failed with 2 conflicts: conflicts with "one":
            - .spec.containers[name="a"].image
            conflicts with "u" using v1:
            - .spec.hostname""")
        .isInstanceOfSatisfying(
            ApiException.class,
            e -> assertThat(e.isConflict() && e.hasCause("FieldManagerConflict")).isTrue());
  }

  @ParameterizedTest
  @ValueSource(strings = {"''", "null"})
  void aBlankProtocolIsTheSamePortEachTime(String protocol) {
    String config =
        "spec: {containers: [{name: a, ports: [{containerPort: 1, protocol: " + protocol + "}]}]}";
    JsonObject first = pod.apply("m", config).live().object("spec");
    assertThat(pod.apply("m", config).live().object("spec")).isEqualTo(first);
  }

  @Test
  void forceTakesTheField() {
    map.apply("one", "data: {a: x}").apply("two", yaml("data: {a: z}"), true);
    assertThat(map.managers()).containsExactly("two");
    assertThat(map.live().object("data")).isEqualTo(yaml("{a: z}"));
  }

  @Test
  void anUntrackedObjectBelongsToWhoeverCameBefore() {
    map.update("one", "{}").update("one", "data: {a: x}");
    assertThat(map.managers()).isEmpty();
    assertThatThrownBy(() -> map.apply("two", "data: {a: z}"))
        .hasMessageContaining("before-first-apply");
  }

  @Test
  void kubectlTakesOverWhatItLastAppliedAndKeepsTheAnnotationCurrent() {
    String last =
        "{\"apiVersion\":\"v1\",\"data\":{\"a\":\"x\",\"b\":\"x\"},\"kind\":\"ConfigMap\"}";
    map.update(
        "kubectl-client-side-apply",
        "{data: {a: x, b: x}, metadata: {annotations: {" + LAST_APPLIED + ": '" + last + "'}}}");
    map.update("editor", "data: {b: edited}");
    assertThatThrownBy(() -> map.apply("helm", "data: {a: z}")).hasMessageContaining(".data.a");
    assertThatThrownBy(() -> map.apply("kubectl", "data: {a: z, b: z}"))
        .hasMessageEndingWith("1 conflict: conflict with \"editor\" using v1: .data.b");
    assertThat(
            map.apply("kubectl", "data: {a: z}").live().at("metadata", "annotations", LAST_APPLIED))
        .isEqualTo(
            Json.of("{\"apiVersion\":\"v1\",\"data\":{\"a\":\"z\"},\"kind\":\"ConfigMap\"}\n"));
  }

  @Test
  void anApplyThatNormalizingUndoesDiffersOnlyInItsTime() {
    String config = "spec: {overhead: {cpu: 0.5}}";
    JsonObject first = pod.apply("m", config).live();
    assertThat(FieldOwnership.sameButForTimes(first, pod.apply("m", config).live())).isTrue();
    assertThat(
            FieldOwnership.sameButForTimes(
                first, pod.apply("m", "spec: {overhead: {cpu: 1}}").live()))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {spec: {x: 1}}                            | 500 | (/; /v1, Kind=Pod): .spec.x: field not declared in schema
          {spec: {priority: "3"}}                   | 500 | .spec.priority: expected numeric (int or float), got string
          {spec: {containers: [{name: a}, {name: a}]}} | 500 | .spec.containers: duplicate entries for key [name="a"]
          {metadata: {finalizers: [a, a]}}          | 500 | duplicate entries for key [="a"]
          {spec: {containers: [1]}}                 | 500 | element 0: associative list with keys may not have non-map elements
          {spec: {tolerations: [{key: 1}]}}         | 500 | .spec.tolerations[0].key: expected string
          {metadata: {managedFields: [{}]}}         | 400 | metadata.managedFields must be nil
          """)
  void refusesAConfigurationThatDoesNotFitTheSchema(String config, int code, String why) {
    assertThatThrownBy(() -> pod.apply("m", config))
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  private static Writes schemaless() {
    return new Writes(
        ResourceType.dynamic("example.com", "v1", "Thing", "things", true),
        new Schema.Struct("Thing", false, Schema.Any.DEDUCED, List::of));
  }

  @Test
  void withoutASchemaObjectsMergeAndListsAreWhole() {
    Writes thing =
        schemaless().apply("one", "spec: {a: {b: 1}, l: [1]}").apply("two", "spec: {a: {c: 2}}");
    assertThat(thing.ownedBy("one")).containsExactly(".spec", ".spec.a", ".spec.l", ".spec.a.b");
    assertThatThrownBy(() -> thing.apply("two", "spec: {l: [1, 2]}"))
        .hasMessageEndingWith(".spec.l");
    assertThatThrownBy(() -> thing.apply("two", "spec: {a: 1}")).hasMessageEndingWith(".spec.a");
    assertThat(thing.apply("one", "{}").live().object("spec")).isEqualTo(yaml("a: {c: 2}"));
  }

  @Test
  void refusesFieldsSoDeepThatTheirEntriesCouldNotBeReadBack() {
    String deepest = "{a: ".repeat(190) + "1" + "}".repeat(190);
    JsonObject listed =
        JsonObject.of("items", JsonArray.of(schemaless().apply("m", deepest).live()));
    assertThat(JsonReader.read(listed.toString())).isEqualTo(listed);
    assertThatThrownBy(() -> schemaless().apply("m", "a: " + deepest))
        .hasMessageContaining("limit of 190");
    assertThatThrownBy(() -> schemaless().update("m", "a: " + deepest))
        .hasMessageContaining("limit of 190");
  }

  @Provide
  Arbitrary<JsonObject> pods() {
    Schema.Struct spec = BuiltInSchemas.named("io.k8s.api.core.v1.PodSpec");
    return JsonTrees.shapedLike(spec)
        .filter(tree -> TypeCheck.errors(tree, spec).isEmpty())
        .map(tree -> JsonObject.of("spec", tree.with("hostname", "h")));
  }

  @Property
  void anApplierOwnsOnlyWhatItLastStatedAndRepeatingItChangesNothing(
      @ForAll("pods") JsonObject first, @ForAll("pods") JsonObject second) {
    Writes twice = new Writes(Pod.TYPE).apply("m", first, false).apply("m", second, false);
    Writes once = new Writes(Pod.TYPE).apply("m", second, false);
    assertThat(twice.ownedBy("m")).isEqualTo(once.ownedBy("m"));
    JsonObject settled = twice.live();
    assertThat(FieldOwnership.sameButForTimes(settled, twice.apply("m", second, false).live()))
        .isTrue();
  }

  @Provide
  Arbitrary<JsonObject> trees() {
    return JsonTrees.objectsOf("a", "b", ".", "f:a").map(tree -> JsonObject.of("spec", tree));
  }

  @Property(tries = 1000)
  void whatIsWithdrawnLeavesNoTrace(
      @ForAll("trees") JsonObject first, @ForAll("trees") JsonObject second) {
    Writes thing = schemaless().apply("m", first, false).apply("m", "{}").apply("m", second, false);
    assertThat(thing.live().get("spec")).isEqualTo(second.get("spec"));
  }

  @Property(tries = 1000)
  void afterForceTheSameApplyHasNoConflict(
      @ForAll("trees") JsonObject first,
      @ForAll("trees") JsonObject edit,
      @ForAll("trees") JsonObject second) {
    Writes thing =
        schemaless()
            .apply("one", first, false)
            .update("", "editor", edit)
            .apply("two", second, true);
    JsonObject forced = thing.live();
    assertThat(thing.apply("two", second, false).live()).isEqualTo(forced);
  }
}
