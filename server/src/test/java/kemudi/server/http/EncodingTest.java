package kemudi.server.http;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.apidiscovery.APIGroupDiscovery;
import kemudi.model.api.apidiscovery.APIGroupDiscoveryList;
import kemudi.model.api.apidiscovery.APIResourceDiscovery;
import kemudi.model.api.apidiscovery.APIVersionDiscovery;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.meta.APIGroup;
import kemudi.model.api.meta.APIGroupList;
import kemudi.model.api.meta.APIResource;
import kemudi.model.api.meta.APIResourceList;
import kemudi.model.client.Query;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.schema.ProtobufReader;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class EncodingTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final String MAPS = "/api/v1/namespaces/default/configmaps";
  private static final String AS = "application/json;g=meta.k8s.io;v=v1;as=";

  record Refusal(String name, String contentType, String body, int code, String words) {
    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  static void store() {
    SERVER.create(ConfigMap.TYPE, "{metadata: {name: shown, labels: {a: b}}, data: {k: v}}");
  }

  static List<Refusal> refusals() {
    String bomb =
        "a: &a [x,x,x,x,x,x,x,x,x]\n"
            + IntStream.range('b', 'l')
                .mapToObj(
                    c -> "%c: &%c [%s]\n".formatted(c, c, ("*" + (char) (c - 1) + " ,").repeat(9)))
                .collect(joining());
    return List.of(
        new Refusal(
            "too large",
            "application/json",
            "{\"data\":{\"a\":\"" + "x".repeat(3 << 20) + "\"}}",
            413,
            "limit is 3145728"),
        new Refusal(
            "too deep", "application/json", "{\"a\":".repeat(5000), 400, "limit of 200 levels"),
        new Refusal("aliases that multiply", "application/yaml", bomb, 400, "limit of 3 MiB"),
        new Refusal(
            "broken protobuf", ProtobufReader.CONTENT_TYPE, "k8s\0\n\177", 400, "invalid protobuf"),
        new Refusal(
            "two documents", "application/yaml", "a: 1\n---\nb: 2\n", 400, "2 YAML documents"),
        new Refusal("no object", "application/json", "[]", 400, "expected an object"),
        new Refusal("no body", "application/json", "", 400, "no body"),
        new Refusal(
            "a wrong type",
            "application/json",
            "{\"data\":{\"a\":1}}",
            400,
            "cannot unmarshal number"),
        new Refusal(
            "another kind",
            "application/json",
            "{\"kind\":\"Secret\"}",
            400,
            "cannot be handled as a ConfigMap"),
        new Refusal(
            "another namespace",
            "application/json",
            "{\"metadata\":{\"name\":\"a\",\"namespace\":\"b\"}}",
            400,
            "does not match"),
        new Refusal("an unknown format", "text/plain", "hello", 415, "application/yaml"));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void aBadBodyGetsAStatusAndStoresNothing(Refusal refusal) {
    String before = SERVER.client().list(ConfigMap.TYPE, Query.ALL).resourceVersion();
    TestServer.Answer answer =
        SERVER.call("POST", MAPS, refusal.body(), "Content-Type", refusal.contentType());
    assertThat(answer.code()).isEqualTo(refusal.code());
    assertThat(answer.json().string("message")).contains(refusal.words());
    assertThat(SERVER.client().list(ConfigMap.TYPE, Query.ALL).resourceVersion()).isEqualTo(before);
  }

  @Test
  void aManifestAsWindowsSavesItReadsAsACleanOne() {
    String saved =
        "\uFEFF---\r\n# comment\r\n---\r\nmetadata:\r\n  name: saved\r\ndata:\r\n  text: |\r\n    one\r\n    two\r\n---\r\n";
    assertThat(
            SERVER
                .call("POST", MAPS + "?dryRun=All", saved, "Content-Type", "application/yaml")
                .json()
                .at("data", "text"))
        .isEqualTo(Json.of("one\ntwo\n"));
  }

  @Test
  void unknownAndDuplicateFieldsWarnOrRefuse() {
    String body = "{\"metadata\":{\"name\":\"a\",\"name\":\"b\",\"Labels\":{}},\"odd\\r\\n\":1}";
    assertThat(SERVER.call("POST", MAPS + "?dryRun=All", body).warnings())
        .containsExactly(
            "299 - \"duplicate field \\\"metadata.name\\\"\"",
            "299 - \"unknown field \\\"metadata.Labels\\\"\"",
            "299 - \"unknown field \\\"odd  \\\"\"");
    assertThat(SERVER.call("POST", MAPS + "?dryRun=All&fieldValidation=Ignore", body).warnings())
        .isEmpty();
    assertThat(SERVER.call("POST", MAPS + "?fieldValidation=Strict", body).json().string("message"))
        .contains("strict decoding error: duplicate field \"metadata.name\", unknown field");
  }

  @Test
  void aTableCarriesEachRowsMetadata() {
    JsonObject table =
        SERVER.call("GET", MAPS + "/shown", null, "Accept", AS + "Table,application/json").json();
    JsonObject row = table.array("rows").objects().getFirst();
    assertThat(table.array("columnDefinitions").objects())
        .map(column -> column.string("name"))
        .containsExactly("Name", "Data", "Age");
    assertThat(row.array("cells").toString()).isEqualTo("[\"shown\",1,\"0s\"]");
    assertThat(row.at("object", "metadata", "labels", "a")).isEqualTo(Json.of("b"));
  }

  @Test
  void aReviewCannotBeATable() {
    assertThat(
            SERVER
                .call(
                    "POST",
                    "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                    "{\"spec\": {\"nonResourceAttributes\": {\"path\": \"/\", \"verb\": \"get\"}}}",
                    "Accept",
                    AS + "Table")
                .code())
        .isEqualTo(406);
  }

  @Test
  void metadataAloneIsServedToListsAndWatches() {
    JsonObject list =
        SERVER.call("GET", MAPS, null, "Accept", AS + "PartialObjectMetadataList").json();
    JsonObject event =
        SERVER
            .call(
                "GET",
                MAPS + "?watch=1&timeoutSeconds=1",
                null,
                "Accept",
                AS + "PartialObjectMetadata")
            .json();
    assertThat(list.array("items").items()).containsExactly(event.object("object"));
    assertThat(event.object("object").keys()).containsExactly("apiVersion", "kind", "metadata");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "application/yaml|200|application/yaml",
        "application/vnd.kubernetes.protobuf, */*|200|application/json",
        "text/html|406|application/json"
      })
  void theReplyIsInAFormThatWasAccepted(String accept, int code, String contentType) {
    TestServer.Answer answer = SERVER.call("GET", MAPS + "/shown", null, "Accept", accept);
    assertThat(answer.code() + " " + answer.contentType()).isEqualTo(code + " " + contentType);
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /api/v1/things, 404",
    "GET, /api/v1/configmaps/shown, 404",
    "GET, /api/v1/namespaces/default/nodes, 404",
    "GET, /api/v1/namespaces/default/configmaps/shown/status, 404",
    "GET, /api/v1/namespaces/default%2Fshown/configmaps, 400",
    "POST, /api/v1/configmaps, 405",
    "DELETE, /api/v1/namespaces, 405",
    "GET, /api/v1/namespaces/default/status, 200",
    "GET, /nothing, 404"
  })
  void urlsAreReadAsUpstreamReadsThem(String method, String path, int code) {
    assertThat(SERVER.call(method, path, null).code()).isEqualTo(code);
  }

  @Test
  void bothFormsOfDiscoveryNameTheSameResources() {
    String aggregated = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";
    TestServer.Answer answer =
        SERVER.call("GET", "/apis", null, "Accept", aggregated + ",application/json");
    assertThat(answer.contentType()).isEqualTo(aggregated);
    for (APIGroupDiscovery group : new APIGroupDiscoveryList(answer.json()).items()) {
      for (APIVersionDiscovery version : group.versions()) {
        APIResourceList plain =
            new APIResourceList(
                SERVER
                    .call("GET", "/apis/" + group.metadata().name() + "/" + version.version(), null)
                    .json());
        assertThat(plain.resources())
            .map(APIResource::name)
            .filteredOn(name -> !name.contains("/"))
            .isNotEmpty()
            .isEqualTo(version.resources().stream().map(APIResourceDiscovery::resource).toList());
      }
    }
    assertThat(new APIGroupList(SERVER.call("GET", "/apis", null).json()).groups())
        .map(APIGroup::name)
        .contains("apps", "events.k8s.io");
  }

  @Test
  void discoveryNamesAGroupAndVersionOnlyWhereTheyAreNotTheResourcesOwn() {
    JsonObject groups =
        SERVER
            .call(
                "GET",
                "/apis",
                null,
                "Accept",
                "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList")
            .json();
    assertThat(new APIGroupDiscoveryList(groups).items())
        .flatMap(APIGroupDiscovery::versions)
        .flatMap(APIVersionDiscovery::resources)
        .map(each -> each.responseKindOrEmpty().group() + each.responseKindOrEmpty().version())
        .containsOnly("");
    assertThat(new APIResourceList(SERVER.call("GET", "/apis/apps/v1", null).json()).resources())
        .map(each -> each.name() + " " + each.group() + "/" + each.version())
        .contains("deployments/status /", "deployments/scale autoscaling/v1");
  }

  @ParameterizedTest
  @CsvSource({
    "api/v1/secrets,Data,string",
    "apis/apps/v1/deployments,Available,string",
    "apis/apps/v1/replicasets,Ready,integer",
    "apis/batch/v1/cronjobs,Suspend,boolean",
    "apis/events.k8s.io/v1/events,Count,string"
  })
  void aColumnDeclaresUpstreamsType(String path, String column, String type) {
    assertThat(
            SERVER
                .call("GET", "/" + path, null, "Accept", AS + "Table")
                .json()
                .array("columnDefinitions")
                .objects())
        .map(each -> each.string("name") + " " + each.string("type"))
        .contains(column + " " + type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    merge-patch+json | {"type": 1}
    merge-patch+json | {"data": {"pin": 12345678}}
    strategic-merge-patch+json | {"tpye": "a"}
    json-patch+json | [{"op": "copy", "from": "/data/pin", "path": "/immutable"}]
    json-patch+json | [{"op": "test", "path": "/data/pin", "value": ""}]
    """)
  void aRefusedPatchDoesNotQuoteASecret(String type, String patch) {
    String secrets = "/api/v1/namespaces/default/secrets";
    SERVER.call(
        "POST",
        secrets,
        "{metadata: {name: s}, data: {pin: '12345678'}}",
        "Content-Type",
        "application/yaml");
    TestServer.Answer answer =
        SERVER.call(
            "PATCH",
            secrets + "/s?fieldValidation=Strict",
            patch,
            "Content-Type",
            "application/" + type);
    assertThat(answer.code()).isEqualTo(422);
    assertThat(answer.body()).doesNotContain("12345678");
  }
}
