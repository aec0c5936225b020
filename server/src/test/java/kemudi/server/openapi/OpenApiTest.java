package kemudi.server.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnknownFieldSet;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.core.Pod;
import kemudi.model.client.PatchType;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.YamlReader;
import kemudi.model.net.IpAddress;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenApiTest {
  private static final String DEPLOYMENT = Deployment.TYPE.definition();
  private static final String THING =
      """
      type: object
      properties:
        spec:
          type: object
          required: [size, note]
          properties:
            size: {x-kubernetes-int-or-string: true}
            note: {type: string, nullable: true}
            free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}
      """;

  private record Kind<T extends Resource<T>>(
      ResourceType<T> type, Traits traits, Optional<JsonObject> openApiSchema)
      implements KindRules<T> {
    @Override
    public List<Subresource<T>> subresources() {
      return List.of(
          Subresource.status(), new Subresource.Scaling<>(_ -> Scale.EMPTY, (object, _) -> object));
    }
  }

  private final List<KindRules<?>> kinds =
      new CopyOnWriteArrayList<>(
          List.of(
              new Kind<>(Deployment.TYPE, Traits.USUAL, Optional.empty()),
              new Kind<>(CustomResourceDefinition.TYPE, Traits.USUAL, Optional.empty()),
              new Kind<>(Pod.TYPE, Traits.USUAL.with(Trait.HIDDEN), Optional.empty()),
              thing(THING)));

  private final EventLoops loops = new EventLoops();
  private final HttpListener listener =
      new HttpListener(
          "OpenAPI",
          loops.vertx(),
          HttpListener.plain(IpAddress.LOOPBACK, 0),
          new OpenApi(() -> kinds)::serve);
  private final HttpCaller caller = new HttpCaller(loops.vertx(), new HttpClientOptions());

  private static KindRules<?> thing(String schema) {
    return new Kind<>(
        ResourceType.dynamic("example.com", "v1", "Thing", "things", false),
        Traits.USUAL.with(Trait.CUSTOM),
        Optional.of(YamlReader.readObject(schema)));
  }

  @BeforeEach
  void start() {
    listener.start();
  }

  @AfterEach
  void stop() {
    caller.close();
    listener.close();
    loops.close();
  }

  private HttpCaller.Reply get(String path, Map<String, String> headers) throws IOException {
    return caller.call(
        HttpMethod.GET,
        URI.create("http://127.0.0.1:" + listener.port() + path),
        headers,
        null,
        Duration.ofSeconds(60));
  }

  private JsonObject document(String path) throws IOException {
    return JsonReader.readObject(get(path, Map.of()).body().readAllBytes());
  }

  @Test
  void everyReferenceOfEveryListedDocumentResolves() throws IOException {
    JsonObject index = document("/openapi/v3").object("paths");
    assertThat(index.keys())
        .containsExactly("apis/apiextensions.k8s.io/v1", "apis/apps/v1", "apis/example.com/v1");
    List<String> urls = new ArrayList<>(List.of("/openapi/v2"));
    index.keys().forEach(name -> urls.add(index.object(name).string("serverRelativeURL")));
    for (String url : urls) {
      JsonObject document = document(url);
      assertThat(
              Pattern.compile("\"\\$ref\":\"#/([^\"]+)\"")
                  .matcher(document.toString())
                  .results()
                  .map(found -> found.group(1)))
          .isNotEmpty()
          .allMatch(target -> document.at(target.split("/")) != null);
    }
  }

  @Test
  void kubectlFindsThatTheServerValidatesAndWhichPatchesItTakes() throws IOException {
    JsonObject patch =
        document("/openapi/v3/apis/apps/v1")
            .object("paths")
            .object("/apis/apps/v1/namespaces/{namespace}/deployments/{name}")
            .object("patch");
    assertThat(patch.string("operationId")).isEqualTo("patchAppsV1NamespacedDeployment");
    assertThat(patch.object(Typed.EXTENSION))
        .isEqualTo(YamlReader.readObject("{group: apps, version: v1, kind: Deployment}"));
    assertThat(patch.array("parameters").objects())
        .anyMatch(each -> each.string("name").equals("fieldValidation"));
    assertThat(patch.at("requestBody", "content", PatchType.STRATEGIC.contentType())).isNotNull();
    assertThat(document("/openapi/v3/apis/example.com/v1").object("paths").toString())
        .doesNotContain("strategic");
  }

  @Test
  void builtInSchemasLookAsUpstreamsDo() throws IOException {
    JsonObject schemas =
        document("/openapi/v3/apis/apps/v1").object("components").object("schemas");
    assertThat(
            schemas
                .object(DEPLOYMENT + "List")
                .array(Typed.EXTENSION)
                .objects()
                .getFirst()
                .string("kind"))
        .isEqualTo("DeploymentList");
    assertThat(schemas.object(DEPLOYMENT).object("properties").object("spec").keys())
        .containsExactly("allOf", "default", "description");
    assertThat(schemas.at("io.k8s.apimachinery.pkg.api.resource.Quantity", "oneOf"))
        .hasToString("[{\"type\":\"string\"},{\"type\":\"number\"}]");
    assertThat(
            document("/openapi/v2")
                .at(
                    "definitions",
                    CustomResourceDefinition.TYPE.definition() + "Spec",
                    "properties",
                    "scope",
                    "description"))
        .asString()
        .contains("Namespaced");
  }

  @Test
  void version2SaysNothingThatWouldRefuseAValidCustomObject() throws IOException {
    JsonObject thing =
        document("/openapi/v2")
            .object("definitions")
            .object("com.example.v1.Thing")
            .object("properties");
    assertThat(thing.keys()).containsExactly("apiVersion", "kind", "metadata", "spec");
    assertThat(thing.object("spec"))
        .isEqualTo(
            YamlReader.readObject(
                """
                type: object
                required: [size]
                properties:
                  size: {x-kubernetes-int-or-string: true}
                  note: {}
                  free: {x-kubernetes-preserve-unknown-fields: true}
                """));
  }

  @Test
  void version2ComesAsProtobufUnderALegalMediaType() throws IOException {
    HttpCaller.Reply reply =
        get(
            "/openapi/v2",
            Map.of("Accept", "application/com.github.proto-openapi.spec.v2@v1.0+protobuf"));
    assertThat(reply.header("Content-Type"))
        .isEqualTo("application/com.github.proto-openapi.spec.v2.v1.0+protobuf");
    UnknownFieldSet encoded = UnknownFieldSet.parseFrom(reply.body());
    UnknownFieldSet definitions =
        UnknownFieldSet.parseFrom(encoded.getField(9).getLengthDelimitedList().getFirst());
    assertThat(definitions.getField(1).getLengthDelimitedList())
        .hasSize(document("/openapi/v2").object("definitions").size());
  }

  @Test
  void aTagHoldsUntilTheKindChanges() throws IOException {
    String path = "/openapi/v3/apis/example.com/v1";
    JsonObject index = document("/openapi/v3");
    Map<String, String> held = Map.of("If-None-Match", get(path, Map.of()).header("ETag"));
    assertThat(get(path, held).status()).isEqualTo(304);
    kinds.set(3, thing("{type: object, description: changed}"));
    assertThat(get(path, held).status()).isEqualTo(200);
    assertThat(document(path).toString()).contains("changed");
    assertThat(document("/openapi/v3")).isNotEqualTo(index);
  }
}
