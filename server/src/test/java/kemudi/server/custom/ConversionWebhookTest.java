package kemudi.server.custom;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.net.IpAddress;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.api.Kinds;
import kemudi.server.webhook.WebhookCaller;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionWebhookTest {
  private static TestServer server;
  private static HttpListener webhook;
  private static String authorityPem;
  private static Widgets widgets;

  @BeforeAll
  static void start() {
    server = TestServer.api();
    CertificateAuthority authority = CertificateAuthority.create("webhook", Clock.systemUTC());
    webhook =
        new HttpListener(
            "webhook",
            server.context().vertx(),
            HttpListener.secure(
                IpAddress.LOOPBACK,
                0,
                authority.server(Subject.of("webhook"), List.of("127.0.0.1"))),
            ConversionWebhookTest::answer);
    webhook.start();
    authorityPem = authority.pem();
    widgets = install("converted.example");
  }

  private static Widgets install(String group) {
    Widgets installed = Widgets.install(server, group);
    installed.redefine(
        "[{op: add, path: /spec/conversion, value: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:%d/', caBundle: '%s'}}}}]"
            .formatted(
                webhook.port(),
                Base64.getEncoder().encodeToString(authorityPem.getBytes(StandardCharsets.UTF_8))));
    return installed;
  }

  @AfterAll
  static void stop() {
    webhook.close();
    server.close();
  }

  /// The older version calls `replicas` `count`. An object's name may ask for a fault.
  private static void answer(Exchange exchange) throws IOException {
    JsonObject review = JsonReader.readObject(exchange.body().readAllBytes());
    JsonObject request = review.object("request");
    String wanted = request.string("desiredAPIVersion");
    String from = wanted.endsWith("/v1") ? "count" : "replicas";
    String to = wanted.endsWith("/v1") ? "replicas" : "count";
    JsonObject object = request.array("objects").objects().getFirst();
    String name = object.object("metadata").string("name");
    JsonObject converted =
        object
            .with("apiVersion", wanted)
            .edit("spec", spec -> spec.with(to, spec.get(from)).without(from))
            .edit(
                "metadata",
                metadata ->
                    metadata.with("name", name.replace("renamed", "other")).with("generation", 99));
    JsonObject response =
        JsonObject.of("uid", request.string("uid"))
            .with(
                "result",
                name.equals("refused")
                    ? JsonObject.of("message", "not today")
                    : JsonObject.of("status", "Success"))
            .with(
                "convertedObjects",
                name.equals("lost") ? JsonArray.EMPTY : JsonArray.of(converted));
    exchange.send(
        200,
        "application/json",
        JsonWriter.bytes(review.without("request").with("response", response)));
  }

  @Test
  void convertsBothWaysAndKeepsTheMetadata() {
    JsonObject created =
        server
            .call(
                "POST",
                widgets.url("v1beta1"),
                widgets.body("a", "{count: 3}").replace("/v1", "/v1beta1"),
                "Content-Type",
                "application/yaml")
            .json();
    assertThat(created.get("spec")).isEqualTo(YamlReader.readObject("count: 3"));
    AnyResource stored = server.client().get(widgets.type(), new ObjectKey("default", "a"));
    assertThat(stored.json().get("spec")).isEqualTo(YamlReader.readObject("replicas: 3"));
    assertThat(stored.metadata().generation()).isEqualTo(1);
  }

  @Test
  void aListOfObjectsStoredInTwoVersionsComesInOne() {
    Widgets mixed = install("mixed.example");
    mixed.create("a", "{replicas: 1}");
    mixed.redefine(
        "[{op: add, path: /spec/versions/0/storage, value: false}, {op: add, path: /spec/versions/1/storage, value: true}]");
    mixed.create("b", "{replicas: 2}");
    Map.of("v1", "replicas", "v1beta1", "count")
        .forEach(
            (version, field) ->
                assertThat(
                        server
                            .call("GET", mixed.url(version), null)
                            .json()
                            .array("items")
                            .objects())
                    .map(item -> item.object("spec").integer(field))
                    .containsExactly(1L, 2L));
  }

  @ParameterizedTest
  @CsvSource({"refused, not today", "lost, returned 0 objects", "renamed, must have the same name"})
  void faultFailsOnlyTheVersionThatNeedsTheWebhook(String name, String message) {
    widgets.create(name, "{}");
    TestServer.Answer answer = server.call("GET", widgets.url("v1beta1") + "/" + name, null);
    assertThat(answer.code()).isEqualTo(500);
    assertThat(answer.body())
        .contains("conversion webhook for converted.example/v1, Kind=Widget failed", message);
    assertThat(server.call("GET", widgets.url("v1") + "/" + name, null).code()).isEqualTo(200);
  }

  @Test
  void storedDefinitionsAreServedOnceStartReturns() {
    Kinds kinds = new Kinds();
    try (var caller = new WebhookCaller(server.context());
        var restarted = new CustomKinds(server.context(), kinds, caller)) {
      restarted.start();
      assertThat(kinds.all())
          .filteredOn(kind -> kind.type().group().equals(widgets.group()))
          .map(kind -> kind.type().version())
          .containsExactly("v1", "v1beta1");
    }
  }
}
