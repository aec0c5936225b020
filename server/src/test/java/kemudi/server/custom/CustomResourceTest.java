package kemudi.server.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.client.ApiException;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.StatusConditions;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CustomResourceTest {
  private static TestServer server;
  private static Widgets widgets;

  @BeforeAll
  static void start() {
    server = TestServer.api();
    widgets = Widgets.install(server, "shared.example");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void prunesAndDefaults() {
    assertThat(
            widgets
                .create(
                    "plain",
                    "{other: 1, color: null, note: null, replicas: null, ports: [{name: a, x: 1}]}")
                .json()
                .get("spec"))
        .isEqualTo(
            YamlReader.readObject("{note: null, replicas: 1, ports: [{name: a, protocol: TCP}]}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {limit: 0, replicas: 0} | spec.limit: Invalid value: 0: spec.limit in body should be greater than or equal to 1
      {color: green} | spec.color: Unsupported value: "green": supported values: "red", "blue"
      {color: green} | some validation rules were not checked
      {note: lengthy} | spec.note: Too long
      {code: A} | spec.code in body should match '^[a-z]+$'
      {address: here} | "spec.address" must validate at least one schema (anyOf)
      {size: true} | spec.size in body must be of type integer,string: "boolean"
      {tags: [a, b, a]} | spec.tags[2]: Duplicate value: "a"
      {ports: [{name: a}, {name: a, protocol: UDP}]} | spec.ports[1]: Duplicate value: {"name":"a"}
      {ports: [{}]} | spec.ports[0].name: Required value
      {template: {kind: Pod}} | spec.template.apiVersion: Required value
      {weights: [1, 2]} | spec.weights: Invalid value: "array": failed rule: self.all
      {replicas: -1} | .spec.replicas: Invalid value: -1
      {replicas: 3, limit: 2} | spec.replicas: Forbidden: at most 2
      """)
  void refuses(String spec, String message) {
    assertThatThrownBy(() -> widgets.create("bad", spec)).hasMessageContaining(message);
  }

  @Test
  void costlyRuleIsStoppedAtItsLimit() {
    assertThatThrownBy(
            () -> widgets.create("costly", "{weights: " + Collections.nCopies(1000, 1) + "}"))
        .hasMessageContaining("actual cost limit exceeded (1000000 a call)")
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(422));
  }

  @Test
  void transitionRuleRunsOnlyWithAnOldValue() {
    widgets.create("serial", "{}");
    widgets.patch("serial", "", "spec: {serial: a}");
    assertThatThrownBy(() -> widgets.patch("serial", "", "spec: {serial: b}"))
        .hasMessageContaining("is fixed");
  }

  @Test
  void statusScaleColumnsAndSelectors() {
    widgets.create("shown", "{color: blue}");
    AnyResource ready =
        widgets.patch(
            "shown",
            "status",
            "{spec: {replicas: 9}, status: {conditions: [{type: A}, {type: Ready, status: 'True'}]}}");
    assertThat(ready.metadata().generation()).isEqualTo(1);
    assertThat(widgets.patch("shown", "scale", "spec: {replicas: 4}").json().string("kind"))
        .isEqualTo("Scale");
    JsonObject table =
        server
            .call(
                "GET",
                widgets.url("v1") + "?fieldSelector=spec.color=blue",
                null,
                "Accept",
                "application/json;as=Table;v=v1;g=meta.k8s.io")
            .json();
    assertThat(table.array("rows").objects())
        .map(row -> row.array("cells").toString())
        .containsExactly("[\"shown\",\"True\",4]");
  }

  @Test
  void appliersShareAKeyedList() {
    for (String manager : List.of("a", "b")) {
      server.call(
          "PATCH",
          widgets.url("v1") + "/applied?fieldManager=" + manager,
          widgets.body("applied", "{ports: [{name: " + manager + "}]}"),
          "Content-Type",
          "application/apply-patch+yaml");
    }
    assertThat(
            server
                .call("GET", widgets.url("v1") + "/applied", null)
                .json()
                .object("spec")
                .array("ports")
                .objects())
        .map(port -> port.string("name"))
        .containsExactly("a", "b");
  }

  @Test
  void deprecatedVersionShowsTheSameObjectAndWarns() {
    widgets.create("old", "{}");
    TestServer.Answer answer = server.call("GET", widgets.url("v1beta1") + "/old", null);
    assertThat(answer.json().string("apiVersion")).isEqualTo("shared.example/v1beta1");
    assertThat(answer.warnings())
        .singleElement()
        .asString()
        .contains("is deprecated; use shared.example/v1 Widget");
    assertThat(server.call("GET", "/openapi/v3/apis/shared.example/v1", null).body())
        .contains("example.shared.v1.Widget");
  }

  @Test
  void changedSchemaDefaultsOnReadAndSparesWhatIsUnchanged() {
    Widgets changing = Widgets.install(server, "changing.example");
    AnyResource before = changing.create("a", "{code: abc}");
    String fields = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties";
    changing.redefine(
        "[{op: add, path: %1$s/code/maxLength, value: 1}, {op: add, path: %1$s/color/default, value: red}]"
            .formatted(fields));
    assertThat(
            server
                .client()
                .get(changing.type(), before.key())
                .json()
                .object("spec")
                .string("color"))
        .isEqualTo("red");
    assertThat(changing.patch("a", "", "spec: {replicas: 2}").metadata().generation()).isEqualTo(2);
    assertThatThrownBy(() -> changing.patch("a", "", "spec: {code: ab}"))
        .hasMessageContaining("Too long");
  }

  @Test
  void emptyUpdateMovesAnObjectToTheStorageVersionOnce() {
    Widgets moving = Widgets.install(server, "moving.example");
    String first = moving.create("a", "{}").resourceVersion();
    moving.redefine(
        "[{op: add, path: /spec/versions/0/storage, value: false}, {op: add, path: /spec/versions/1/storage, value: true}]");
    assertThat(moving.stored().status().storedVersions()).containsExactly("v1", "v1beta1");
    assertThat(moving.patch("a", "", "{}").resourceVersion())
        .isNotEqualTo(first)
        .isEqualTo(moving.patch("a", "", "{}").resourceVersion());
  }

  @Test
  void nameInUseWaitsForItsHolderToGo() {
    Widgets holder = Widgets.install(server, "rivals.example");
    ObjectKey rival =
        server
            .create(
                CustomResourceDefinition.TYPE,
                Widgets.definition("rivals.example")
                    .replace("widgets", "wodgets")
                    .replace("Widget", "Wodget"))
            .key();
    await()
        .until(
            () ->
                StatusConditions.find(
                        server.client().get(CustomResourceDefinition.TYPE, rival), "NamesAccepted")
                    .filter(c -> c.reason().equals("ShortNamesConflict"))
                    .isPresent());
    assertThat(server.kinds().find("rivals.example/v1", "wodgets")).isEmpty();
    server.client().delete(holder.stored());
    await().until(() -> server.kinds().find("rivals.example/v1", "wodgets").isPresent());
  }

  @Test
  void deletionRemovesTheObjectsFirst() {
    Widgets going = Widgets.install(server, "going.example");
    going.create("free", "{}");
    going.create("held", "{}");
    going.patch("held", "", "metadata: {finalizers: [a.example/hold]}");
    var served = server.kinds().find("going.example/v1", "widgets");
    server.client().delete(going.stored());
    await()
        .until(
            () ->
                StatusConditions.find(going.stored(), "Terminating")
                    .orElseThrow()
                    .reason()
                    .equals("InstanceDeletionInProgress"));
    assertThat(server.kinds().find("going.example/v1", "widgets")).isEqualTo(served);
    assertThatThrownBy(() -> going.create("late", "{}")).hasMessageContaining("terminating");
    going.patch("held", "", "metadata: {finalizers: null}");
    await()
        .until(
            () -> {
              server.timers().advance(Duration.ofSeconds(2));
              return server.kinds().find("going.example/v1", "widgets").isEmpty();
            });
    assertThat(
            server
                .client()
                .list(Widgets.install(server, "going.example").type(), Query.ALL)
                .items())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      plural: widgets | plural: others | metadata.name: Invalid value
      bad.example | bad.k8s.io | metadata.annotations[api-approved.kubernetes.io]: Required
      storage: false | storage: true | exactly one version marked as storage
      limit: {type: integer, | limit: { | properties[limit].type: Required value
      default: 1 | default: one | properties[replicas].default: Invalid value
      '^[a-z]+$' | '(?=a)' | properties[code].pattern: Invalid value
      required: [name] | required: [] | items.properties[name].default: Required value
      {format: ipv4} | {type: string} | anyOf[0].type: Forbidden
      self.replicas <= | self.nope <= | undefined field 'nope'
      fieldPath: .replicas | fieldPath: .nope | fieldPath: Invalid value
      maxItems: 1000 | minItems: 1 | estimated rule cost exceeds budget by factor of more than 100x
      jsonPath: .spec.color | jsonPath: .spec.tags | selectableFields[0].jsonPath: Invalid value
      type: integer, jsonPath | type: int, jsonPath | additionalPrinterColumns[1].type: Invalid value
      specReplicasPath: .spec | specReplicasPath: .status | should be a json path under .spec
      """)
  void refusesDefinition(String right, String wrong, String message) {
    assertThatThrownBy(
            () ->
                server.create(
                    CustomResourceDefinition.TYPE,
                    Widgets.definition("bad.example").replace(right, wrong)))
        .hasMessageContaining(message);
  }
}
