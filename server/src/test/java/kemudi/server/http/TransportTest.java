package kemudi.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Secret;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The two clients must be indistinguishable.
class TransportTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();

  static Stream<Client> clients() {
    return Stream.of(SERVER.client(), SERVER.remote(Subject.of("admin", User.MASTERS)));
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("clients")
  void writesReadsAndWatches(Client client) throws InterruptedException {
    ObjectKey key = new ObjectKey("default", "life");
    String start = client.list(ConfigMap.TYPE, Query.ALL).resourceVersion();
    ConfigMap created = client.create(ConfigMap.TYPE.named(key).putInData("a", "1"));
    ConfigMap updated = client.update(created.putInData("a", "2"));
    ConfigMap patched =
        client.patch(
            ConfigMap.TYPE, key, PatchType.MERGE, JsonReader.read("{\"data\":{\"b\":\"é\"}}"));

    assertThat(patched.data()).isEqualTo(Map.of("a", "2", "b", "é"));
    assertThat(client.get(ConfigMap.TYPE, key)).isEqualTo(patched);
    assertThat(
            client
                .list(ConfigMap.TYPE, Query.in("default").withField("metadata.name", "life"))
                .items())
        .containsExactly(patched);
    assertThat(client.delete(ConfigMap.TYPE, key, DeleteOptions.EMPTY)).isTrue();
    assertThat(client.find(ConfigMap.TYPE, key)).isEmpty();
    try (Watch watch = client.watch(ConfigMap.TYPE, Query.ALL, start)) {
      assertThat(List.of(watch.next(), watch.next(), watch.next()))
          .containsExactly(
              new WatchEvent(WatchEvent.Type.ADDED, created.json()),
              new WatchEvent(WatchEvent.Type.MODIFIED, updated.json()),
              new WatchEvent(WatchEvent.Type.MODIFIED, patched.json()));
      assertThat(watch.next().type()).isEqualTo(WatchEvent.Type.DELETED);
    }
  }

  @ParameterizedTest(autoCloseArguments = false)
  @MethodSource("clients")
  void refusalsKeepTheirStatus(Client client) {
    assertThatThrownBy(() -> client.create(ConfigMap.TYPE.named(new ObjectKey("nowhere", "a"))))
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.isNotFound()).isTrue())
        .hasMessage("namespaces \"nowhere\" not found");
  }

  @Test
  void aStrangerIsRefusedOnBothTransports() {
    for (Client client : List.of(SERVER.client(User.of("eve")), SERVER.remote(Subject.of("eve")))) {
      assertThatThrownBy(() -> client.list(Secret.TYPE, Query.in("default")))
          .hasMessageStartingWith(
              "secrets is forbidden: User \"eve\" cannot list resource \"secrets\" in API group \"\" in the namespace \"default\"");
    }
  }
}
