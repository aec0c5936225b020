package kemudi.server.kinds.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Query;
import kemudi.model.control.EventRecorder;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.TestServer;
import kemudi.server.rules.Ages;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreKindsTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /api/v1/namespaces/default/secrets|type: kubernetes.io/tls|data[tls.crt] data[tls.key]
      /api/v1/namespaces/default/secrets|type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: x}|data[.dockerconfigjson]
      /api/v1/namespaces/default/secrets|type: kubernetes.io/service-account-token|metadata.annotations[kubernetes.io/service-account.name]
      /api/v1/namespaces/default/configmaps|data: {a: x}, binaryData: {a: eA==, b/c: eA==}|binaryData[b/c] data[a]
      /api/v1/namespaces/default/events|involvedObject: {namespace: other}|involvedObject.namespace
      /api/v1/namespaces|spec: {finalizers: [mine]}|spec.finalizers
      /apis/coordination.k8s.io/v1/namespaces/default/leases|spec: {leaseDurationSeconds: 0}|spec.leaseDurationSeconds
      /apis/events.k8s.io/v1/namespaces/default/events|deprecatedCount: 2, type: Normal|eventTime count
      """)
  void blamesTheFieldsThatUpstreamBlames(String path, String fields, String blamed) {
    JsonObject status =
        SERVER
            .call(
                "POST",
                path,
                "{metadata: {name: a}, " + fields + "}",
                "Content-Type",
                "application/yaml")
            .json();
    assertThat(status.object("details").array("causes").objects())
        .map(cause -> cause.string("field"))
        .containsExactly(blamed.split(" ", 0));
  }

  @Test
  void stringDataIsFoldedInAndAnImmutableSecretStays() {
    Secret secret =
        SERVER.create(
            Secret.TYPE,
            "{metadata: {name: s}, immutable: true, data: {a: eA==, b: eA==}, stringData: {b: z}}");
    assertThat(secret.json().without("metadata").toString())
        .isEqualTo(
            "{\"kind\":\"Secret\",\"apiVersion\":\"v1\",\"data\":{\"a\":\"eA==\",\"b\":\"eg==\"},\"immutable\":true,\"type\":\"Opaque\"}");
    assertThatThrownBy(() -> SERVER.client().update(secret.removeFromData("a")))
        .hasMessageContaining("data: Forbidden: field is immutable when `immutable` is set");
  }

  @Test
  void aSettingThatDoesNotParseIsRefused() {
    ConfigMap settings = ConfigMap.TYPE.named(Settings.KEY);
    assertThatThrownBy(
            () -> SERVER.client().create(settings.putInData(Setting.NODE_PORT_RANGE.name(), "9-1")))
        .hasMessageContaining("9-1 is not a rising range");
    assertThatThrownBy(() -> SERVER.client().create(settings.putInData("colour", "red")))
        .hasMessageContaining(Setting.NODE_PORT_RANGE.name());
  }

  @Test
  void bothGroupsShowTheSameEvents() {
    Event core =
        SERVER.create(
            Event.TYPE,
            "{metadata: {name: e}, involvedObject: {namespace: default, name: web}, message: hello, count: 3}");
    var modern =
        SERVER
            .client()
            .list(kemudi.model.api.events.Event.TYPE, Query.ALL.withField("regarding.name", "web"))
            .items();
    assertThat(modern)
        .singleElement()
        .satisfies(
            event ->
                assertThat(List.of(event.uid(), event.note(), event.deprecatedCount()))
                    .isEqualTo(List.of(core.uid(), "hello", 3)));
  }

  @Test
  void repeatsOfAnEventAreCounted() {
    ObjectReference about =
        ConfigMap.TYPE.named(new ObjectKey("kube-public", "system:odd")).reference();
    try (EventRecorder events = new EventRecorder(SERVER.client(), SERVER.timers(), "test", "")) {
      IntStream.range(0, 5).forEach(_ -> events.warning(about, "Odd", "again"));
      org.awaitility.Awaitility.await()
          .untilAsserted(
              () ->
                  assertThat(SERVER.client().list(Event.TYPE, Query.in("kube-public")).items())
                      .map(Event::count)
                      .containsExactly(5));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PT0S,0s",
    "PT119S,119s",
    "PT2M,2m",
    "PT9M59S,9m59s",
    "PT179M,179m",
    "PT7H5M,7h5m",
    "PT47H,47h",
    "PT50H,2d2h",
    "P100D,100d",
    "P800D,2y70d",
    "PT-5S,<invalid>"
  })
  void agesReadAsKubectlShowsThem(Duration span, String shown) {
    assertThat(Ages.of(span)).isEqualTo(shown);
  }
}
