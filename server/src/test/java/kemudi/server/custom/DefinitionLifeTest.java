package kemudi.server.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.UUID;
import kemudi.model.api.apidiscovery.APIGroupDiscovery;
import kemudi.model.api.apidiscovery.APIGroupDiscoveryList;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.AnyResource;
import kemudi.model.object.Resource;
import kemudi.model.workload.StatusConditions;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What clients learn of a custom kind while it is defined, changed and removed.
class DefinitionLifeTest {
  @AutoClose private static final TestServer server = TestServer.api();
  private final Client client = server.client();
  private final String word = "g" + UUID.randomUUID().toString().substring(0, 8);
  private final Widgets widgets = Widgets.install(server, word + ".example");

  @Test
  void aDefinitionIsListedHasAStatusAndGoes() {
    CustomResourceDefinition stored = widgets.stored();
    assertThat(client.list(CustomResourceDefinition.TYPE, Query.ALL).items())
        .map(Resource::key)
        .contains(stored.key());
    client.patch(
        CustomResourceDefinition.TYPE,
        stored.key(),
        "status",
        PatchType.JSON,
        YamlReader.readObject(
                "patch: [{op: add, path: /status/conditions/-, value: {type: Odd, status: 'True'}}]")
            .array("patch"));
    assertThat(StatusConditions.isTrue(widgets.stored(), "Odd")).isTrue();
    client.delete(stored);
    await().until(() -> client.find(CustomResourceDefinition.TYPE, stored.key()).isEmpty());
    await().until(() -> server.call("GET", widgets.url("v1"), null).code() == 404);
  }

  @Test
  void bothFormsOfDiscoveryShowIt() {
    JsonObject all =
        server
            .call(
                "GET",
                "/apis",
                null,
                "Accept",
                "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList")
            .json();
    assertThat(new APIGroupDiscoveryList(all).items())
        .filteredOn(group -> group.metadata().name().equals(widgets.group()))
        .flatMap(APIGroupDiscovery::versions)
        .map(version -> version.version() + " " + version.resources().getFirst().resource())
        .containsExactly("v1 widgets", "v1beta1 widgets");
    for (JsonObject group : server.call("GET", "/apis", null).json().array("groups").objects()) {
      JsonObject own = server.call("GET", "/apis/" + group.string("name"), null).json();
      assertThat(own.object("preferredVersion"))
          .isEqualTo(group.object("preferredVersion"))
          .isIn(own.array("versions").objects());
    }
  }

  @Test
  void itsObjectsAreWatchedAndSelectedByAField() throws InterruptedException {
    Query blue = Query.ALL.withField("spec.color", "blue");
    try (Watch watch =
        client.watch(widgets.type(), blue, client.list(widgets.type(), blue).resourceVersion())) {
      widgets.create("red", "{color: red}");
      AnyResource first = widgets.create("blue", "{color: blue}");
      assertThat(client.list(widgets.type(), blue).items()).containsExactly(first);
      widgets.patch("red", "", "spec: {color: blue}");
      client.delete(first);
      assertThat(List.of(watch.next(), watch.next(), watch.next()))
          .map(event -> event.type() + " " + event.object().object("metadata").string("name"))
          .containsExactly("ADDED blue", "ADDED red", "DELETED blue");
    }
  }

  @Test
  void openApiFollowsItsVersionsAndItsSiblings() {
    Widgets stranger = Widgets.install(server, word + ".other");
    server.create(
        CustomResourceDefinition.TYPE,
        Widgets.definition(widgets.group())
            .replace("widgets", "gadgets")
            .replace("Widget", "Gadget")
            .replace("[wg]", "[gg]"));
    awaitPublished("example", "v1.Gadget", "v1.Widget", "v1beta1.Gadget", "v1beta1.Widget");
    awaitPublished("other", "v1.Widget", "v1beta1.Widget");
    stranger.redefine("[{op: replace, path: /spec/versions/1/name, value: v2}]");
    awaitPublished("other", "v1.Widget", "v2.Widget");
    stranger.redefine("[{op: replace, path: /spec/versions/1/served, value: false}]");
    awaitPublished("other", "v1.Widget");
  }

  private void awaitPublished(String domain, String... expected) {
    String prefix = domain + "." + word + ".";
    await()
        .untilAsserted(
            () ->
                assertThat(
                        server.call("GET", "/openapi/v2", null).json().object("definitions").keys())
                    .filteredOn(name -> name.startsWith(prefix) && !name.endsWith("List"))
                    .map(name -> name.substring(prefix.length()))
                    .containsExactlyInAnyOrder(expected));
  }

  /// `v1` has a schema, and `v1beta1` keeps whatever it is given.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          v1      | name: a         | {color: red}             | 201
          v1beta1 | name: a         | {odd: 1}                 | 201
          v1      | name: a         | {odd: 1}                 | .spec.odd: field not declared in schema
          v1beta1 | name: a         | {odd: 1, odd: 2}         | odd
          v1      | name: a, odd: 1 | {}                       | .metadata.odd: field not declared in schema
          v1      | name: a         | {template: {apiVersion: v1, kind: Pod, metadata: {odd: 1}}} | .spec.template.metadata.odd: field not declared in schema
          """)
  void aStrictApplyRefusesWhatWouldBeLost(
      String version, String metadata, String spec, String expected) {
    TestServer.Answer answer =
        server.call(
            "PATCH",
            widgets.url(version) + "/a?fieldManager=me&fieldValidation=Strict",
            "apiVersion: %s/%s\nkind: Widget\nmetadata: {%s}\nspec: %s"
                .formatted(widgets.group(), version, metadata, spec),
            "Content-Type",
            PatchType.APPLY.contentType());
    assertThat(answer.code() < 300 ? "" + answer.code() : answer.json().string("message"))
        .contains(expected);
  }
}
