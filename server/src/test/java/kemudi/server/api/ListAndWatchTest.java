package kemudi.server.api;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.http.Futures;
import kemudi.model.http.Tls;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.model.selector.Selector;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import kemudi.server.controllers.ownership.Batches;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListAndWatchTest {
  @AutoClose private final TestServer server = TestServer.api();
  private final Client client = server.client();

  private ConfigMap create(String name, String label) {
    return client.create(
        ConfigMap.TYPE
            .named(new ObjectKey("default", name))
            .editMetadata(metadata -> metadata.putInLabels("l", label)));
  }

  private JsonObject list(String query) {
    return server.call("GET", "/api/v1/namespaces/default/configmaps?" + query, null).json();
  }

  private static List<String> names(JsonObject list) {
    return list.array("items").objects().stream()
        .map(item -> item.object("metadata").string("name"))
        .toList();
  }

  /// The events of a watch that ends after a second, as `TYPE name`.
  private List<String> watch(String query) {
    return server
        .call("GET", "/api/v1/configmaps?watch=1&timeoutSeconds=1&" + query, null)
        .body()
        .lines()
        .map(JsonReader::readObject)
        .map(
            event ->
                event.string("type")
                    + " "
                    + requireNonNullElse(
                        event.at("object", "metadata", "name"),
                        requireNonNullElse(
                            event.at("object", "reason"), event.at("object", "metadata"))))
        .map(line -> line.replace("\"", "").replaceAll("resourceVersion:\\d+", "rv"))
        .toList();
  }

  private void overflowHistory() {
    ConfigMap big = create("zz", "big");
    for (int i = 0; i < 20; i++) {
      big = client.update(big.putInData("a", i + "x".repeat(1_000_000)));
    }
    client.delete(big);
  }

  @Test
  void pagesAreOneSnapshot() {
    Stream.of("a", "b", "c").forEach(name -> create(name, "x"));
    JsonObject first = list("limit=2");
    client.delete(client.get(ConfigMap.TYPE, new ObjectKey("default", "c")));
    create("d", "x");
    JsonObject second = list("limit=2&continue=" + first.object("metadata").string("continue"));

    assertThat(names(first)).containsExactly("a", "b");
    assertThat(first.object("metadata").integer("remainingItemCount")).isEqualTo(1);
    assertThat(names(second)).containsExactly("c");
    assertThat(second.object("metadata"))
        .isEqualTo(
            JsonObject.of("resourceVersion", first.object("metadata").string("resourceVersion")));
  }

  @Test
  void aPageIsFilledWithWhatTheSelectorKeeps() {
    Stream.of("a", "b", "c", "d", "e")
        .forEach(name -> create(name, name.equals("b") || name.equals("c") ? "skip" : "keep"));
    JsonObject first = list("limit=2&labelSelector=l%3Dkeep");
    assertThat(names(first)).containsExactly("a", "d");
    assertThat(
            names(
                list(
                    "limit=2&labelSelector=l%3Dkeep&continue="
                        + first.object("metadata").string("continue"))))
        .containsExactly("e");
  }

  @Test
  void whatIsTooOldIsRefusedBeforeAnyEventWithAWayOn() {
    String old = create("a", "x").resourceVersion();
    create("b", "x");
    String token = list("limit=1").object("metadata").string("continue");
    overflowHistory();

    assertThat(watch("resourceVersion=" + old)).containsExactly("ERROR Expired");
    JsonObject refusal = list("limit=1&continue=" + token);
    assertThat(refusal.integer("code")).isEqualTo(410);
    assertThat(names(list("limit=1&continue=" + refusal.object("metadata").string("continue"))))
        .containsExactly("b");
  }

  @ParameterizedTest
  @CsvSource({
    "resourceVersion=99999999, 504",
    "resourceVersion=x, 400",
    "limit=x, 400",
    "continue=x, 400",
    "fieldSelector=spec.a%3Db, 400",
    "labelSelector=a%20b, 400",
    "resourceVersionMatch=Exact, 422",
    "watch=1&sendInitialEvents=true, 422"
  })
  void aBadOptionIsRefused(String query, int code) {
    assertThat(list(query).integer("code")).isEqualTo(code);
  }

  @Test
  void aWatchReplaysOnlyWhenItNamesNoVersion() {
    String afterA = create("a", "x").resourceVersion();
    create("b", "x");
    assertThat(watch("")).containsExactly("ADDED a", "ADDED b");
    assertThat(watch("allowWatchBookmarks=true&resourceVersion=" + afterA))
        .containsExactly("ADDED b", "BOOKMARK {rv}");
    assertThat(
            watch(
                "allowWatchBookmarks=true&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&resourceVersion="
                    + afterA))
        .containsExactly(
            "ADDED a",
            "ADDED b",
            "BOOKMARK {annotations:{k8s.io/initial-events-end:true},rv}",
            "BOOKMARK {rv}");
  }

  @Test
  void crossingASelectorIsAnAdditionOrADeletion() throws InterruptedException {
    ConfigMap outside = create("a", "out");
    ConfigMap inside =
        client.update(outside.editMetadata(metadata -> metadata.putInLabels("l", "in")));
    ConfigMap left =
        client.update(inside.editMetadata(metadata -> metadata.putInLabels("l", "out")));
    try (Watch watch =
        client.watch(
            ConfigMap.TYPE,
            Query.ALL.withLabels(Selector.parse("l=in")),
            outside.resourceVersion())) {
      assertThat(watch.next()).isEqualTo(new WatchEvent(WatchEvent.Type.ADDED, inside.json()));
      assertThat(watch.next())
          .isEqualTo(
              new WatchEvent(
                  WatchEvent.Type.DELETED,
                  inside
                      .editMetadata(
                          metadata -> metadata.withResourceVersion(left.resourceVersion()))
                      .json()));
    }
  }

  @Test
  void aWatchResumedAtAnyEventSeesTheSameRest() throws InterruptedException {
    String start = create("first", "x").resourceVersion();
    Batches.atOnce(
        List.of("a", "b", "c", "d"),
        name -> client.delete(client.update(create(name, "x").putInData("k", "v"))));
    List<WatchEvent> all = events(start, 12);
    assertThat(all)
        .filteredOn(event -> ConfigMap.TYPE.view(event.object()).name().equals("a"))
        .map(event -> event.type().name())
        .containsExactly("ADDED", "MODIFIED", "DELETED");
    for (int seen = 1; seen < all.size(); seen++) {
      String last = ConfigMap.TYPE.view(all.get(seen - 1).object()).resourceVersion();
      assertThat(events(last, all.size() - seen)).isEqualTo(all.subList(seen, all.size()));
    }
  }

  private List<WatchEvent> events(String after, int count) throws InterruptedException {
    List<WatchEvent> events = new ArrayList<>();
    try (Watch watch = client.watch(ConfigMap.TYPE, Query.ALL, after)) {
      while (events.size() < count) {
        events.add(watch.next());
      }
    }
    return events;
  }

  @Test
  void aWatchTravelsOverAWebSocket() throws IOException, InterruptedException {
    create("a", "x");
    Identity admin = server.context().authority().client(Subject.of("admin", User.MASTERS));
    var options =
        new io.vertx.core.http.WebSocketClientOptions()
            .setSsl(true)
            .setTrustOptions(Tls.trust(admin.authority()))
            .setKeyCertOptions(Tls.keys(admin));
    var sockets = server.context().vertx().createWebSocketClient(options);
    BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    Futures.await(
        sockets
            .webSocket()
            .textMessageHandler(messages::add)
            .connect(server.url().getPort(), "127.0.0.1", "/api/v1/configmaps?watch=true"),
        Duration.ofSeconds(30));
    create("b", "x");
    for (String name : List.of("a", "b")) {
      assertThat(
              JsonReader.read(messages.poll(30, TimeUnit.SECONDS)).at("object", "metadata", "name"))
          .isEqualTo(Json.of(name));
    }
    Futures.awaitQuietly(sockets.close());
  }
}
