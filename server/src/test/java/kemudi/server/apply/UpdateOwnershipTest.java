package kemudi.server.apply;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.json.JsonArray;
import kemudi.model.json.YamlReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpdateOwnershipTest {
  private final Writes map = new Writes(ConfigMap.TYPE);

  @Test
  void aCreatorOwnsWhatDiffersFromABlankObject() {
    Writes service =
        new Writes(Service.TYPE)
            .update(
                "m",
                "{metadata: {name: s, labels: {a: b}}, spec: {ports: [{port: 1}], selector: {a: b}}}");
    assertThat(Owners.entriesOf(service.live()))
        .containsExactly(
            YamlReader.readObject(
                """
                manager: m
                operation: Update
                apiVersion: v1
                time: "2025-01-01T00:00:01Z"
                fieldsType: FieldsV1
                fieldsV1:
                  f:metadata: {f:labels: {.: {}, f:a: {}}}
                  f:spec:
                    f:selector: {}
                    f:ports:
                      .: {}
                      k:{"port":1,"protocol":"TCP"}: {.: {}, f:port: {}, f:protocol: {}, f:targetPort: {}}
                """));
  }

  @Test
  void anUpdateTakesWhatItChangesAndNobodyKeepsWhatItRemoves() {
    map.update("one", "data: {a: x, b: x, c: x}").update("two", "data: {a: z, b: null, c: x}");
    assertThat(map.ownedBy("one")).containsExactly(".data", ".data.c");
    assertThat(map.ownedBy("two")).containsExactly(".data.a");
  }

  @Test
  void anUpdateThatChangesNothingKeepsTheVerySameEntries() {
    JsonArray entries = Owners.entriesOf(map.update("one", "data: {a: x}").live());
    assertThat(Owners.entriesOf(map.update("one", "data: {a: x}").live())).isSameAs(entries);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          []                                  | one two
          [{}]                                | ''
          [{manager: x, operation: Mangled}]  | one two
          [{manager: x, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {bad: {}}}]    | one two
          [{manager: x, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {f:data: {}}}] | x two
          """)
  void aClientMayRewriteTheEntries(String entries, String managers) {
    map.update("one", "data: {a: x}")
        .update("two", "{data: {b: x}, metadata: {managedFields: " + entries + "}}");
    assertThat(String.join(" ", map.managers())).isEqualTo(managers);
  }

  @Test
  void theStatusDoorOwnsOnlyWhatItCanWriteAndCannotRewriteTheEntries() {
    Writes deployment =
        new Writes(Deployment.TYPE).update("one", "{spec: {replicas: 1}, status: {replicas: 1}}");
    deployment.update(
        "status",
        "two",
        YamlReader.readObject(
            "{metadata: {labels: {a: b}, annotations: {a: b}, managedFields: [{}]}, spec: {replicas: 2}, status: {replicas: 2}}"));
    assertThat(deployment.ownedBy("one")).containsExactly(".spec.replicas");
    assertThat(deployment.ownedBy("two"))
        .containsExactly(".metadata.annotations", ".metadata.annotations.a", ".status.replicas");
    assertThat(deployment.owners().getLast().subresource()).isEqualTo("status");
  }

  @Test
  void itemsWithTheSameKeyAreOwnedAsOne() {
    Writes pod =
        new Writes(Pod.TYPE)
            .update("m", "spec: {containers: [{name: c, env: [{name: a}, {name: a, value: x}]}]}");
    assertThat(pod.ownedBy("m"))
        .filteredOn(path -> path.contains("env["))
        .containsExactly(".spec.containers[name=\"c\"].env[name=\"a\"]");
  }

  @Test
  void theOldestUpdatersAreFoldedIntoOne() {
    IntStream.range(0, 12).forEach(i -> map.update("m" + i, "data: {k" + i + ": x}"));
    assertThat(map.managers()).hasSize(10).startsWith("ancient-changes", "m3");
    assertThat(map.ownedBy("ancient-changes"))
        .containsExactly(".data", ".data.k0", ".data.k1", ".data.k2");
  }
}
