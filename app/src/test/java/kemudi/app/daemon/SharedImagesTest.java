package kemudi.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Vertx;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.client.Watch;
import kemudi.model.host.Layout;
import kemudi.model.http.HttpListener;
import kemudi.model.image.Repositories;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.node.registry.replicas.Peers;
import kemudi.node.registry.store.DiskStore;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Limits;
import kemudi.node.registry.store.Repository;
import kemudi.node.registry.streams.StreamRepositories;
import kemudi.server.TestServer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Three servers' depots, which call each other over loopback and share one API.
class SharedImagesTest {
  private static final RepositoryName APP = new RepositoryName("app");
  private static final Tag LATEST = new Tag("latest");

  @TempDir Path folder;

  private final Lifecycle parts = new Lifecycle();
  private final TestServer api = parts.own(TestServer.api());
  private final Map<String, URI> urls = new ConcurrentHashMap<>();

  private final Thread tester = Thread.currentThread();

  /// Runs before each call to the API that a depot makes on the test's thread.
  private volatile Consumer<Call> meanwhile = _ -> {};

  private final Client client =
      new Client() {
        @Override
        public JsonObject send(Call call) {
          if (Thread.currentThread().equals(tester)) {
            meanwhile.accept(call);
          }
          return api.client().send(call);
        }

        @Override
        public Watch watch(Call call) {
          return api.client().watch(call);
        }
      };

  private final class Server implements AutoCloseable {
    final LocalDepot depot;
    final Lifecycle running = parts.own(new Lifecycle());
    final DiskStore disk;
    final ImageStore images;

    Server(String name) {
      Layout layout = Layout.under(folder.resolve(name));
      CertificateAuthority authority = api.context().authority();
      Vertx vertx = api.context().vertx();
      Peers peers =
          new Peers(
              vertx,
              () ->
                  urls.keySet().stream()
                      .filter(other -> !other.equals(name))
                      .map(urls::get)
                      .toList(),
              () -> authority.client(Subject.of(name)),
              api.timers());
      depot = running.start(new LocalDepot(layout, client, api.timers(), Optional.of(peers)));
      UserInfo server = UserInfo.EMPTY.withGroups(List.of("system:masters"));
      Identity identity = authority.server(Subject.of(name), List.of("127.0.0.1"));
      HttpListener port =
          running.start(
              new HttpListener(
                  name,
                  vertx,
                  HttpListener.secure(IpAddress.LOOPBACK, 0, identity),
                  exchange -> depot.serveAtApi(exchange, server)));
      urls.put(name, URI.create("https://127.0.0.1:" + port.port()));
      disk = new DiskStore(layout.data().resolve("registry"), Limits.DEFAULT, api.timers());
      images = depot.store();
    }

    @Override
    public void close() {
      running.close();
    }
  }

  @AfterEach
  void stop() {
    parts.close();
  }

  private static Manifest push(ImageStore images, String content, String... tags)
      throws IOException {
    byte[] bytes = content.getBytes(UTF_8);
    Descriptor config = Descriptor.of("application/vnd.oci.image.config.v1+json", bytes);
    String upload = images.beginUpload(APP);
    images.appendUpload(
        APP, upload, OptionalLong.empty(), OptionalLong.empty(), new ByteArrayInputStream(bytes));
    images.finishUpload(Repository.shared(APP), upload, config.digest());
    Manifest manifest = Manifest.ofImage(config, List.of());
    images.putManifest(Repository.shared(APP), manifest, Stream.of(tags).map(Tag::new).toList());
    return manifest;
  }

  private static String pull(ImageStore images, Tag tag) throws IOException {
    try (InputStream in =
        images.readBlob(APP, images.manifest(APP, tag).blobs().getFirst().digest(), 0)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  void anAcknowledgedPushOutlivesTheServerThatTookIt() throws IOException {
    Server a = new Server("a");
    Server b = new Server("b");
    new Server("c").close();

    push(a.images, "one", "latest");
    a.close();

    assertThat(pull(b.disk, LATEST)).isEqualTo("one");
    assertThat(pull(new Server("c").images, LATEST)).isEqualTo("one");
  }

  @Test
  void aDeposedLeaderMovesNoTagAndDeletesNoRepository() throws IOException {
    Server a = new Server("a");
    Server b = new Server("b");
    ObjectKey stream = new ObjectKey("default", "web");
    Manifest one = push(a.images, "one", "latest");
    push(a.images, "two", "next");
    Repositories all = new StreamRepositories(a.depot, client, api.context().vertx());
    all.tag("localhost:5000/app:latest", stream, "live");
    Client deposed =
        new Client() {
          @Override
          public JsonObject send(Call call) {
            if (call.verb() != Verb.GET) { // it was deposed after its last read
              throw ApiException.unavailable("This server no longer leads", null);
            }
            return client.send(call);
          }

          @Override
          public Watch watch(Call call) {
            return client.watch(call);
          }
        };
    Repositories fenced = all.writingThrough(deposed);

    List<ThrowingCallable> writes =
        List.of(
            () -> fenced.tag("localhost:5000/app:next", stream, "live"),
            () -> fenced.untag(stream, "live"),
            () -> fenced.delete(stream));
    for (ThrowingCallable write : writes) {
      assertThatThrownBy(write).hasMessageContaining("no longer leads");
      for (Server server : List.of(a, b)) {
        assertThat(
                server.images.manifest(new RepositoryName("default/web"), new Tag("live")).digest())
            .isEqualTo(one.digest());
      }
    }
  }

  @Test
  void aPushThatNoSecondServerHoldsIsRefusedAndNeverShown() throws IOException {
    Server a = new Server("a");
    push(a.images, "one", "latest");
    new Server("b").close();

    assertThatThrownBy(() -> push(a.images, "two", "latest"))
        .hasMessageContaining("no second server");
    assertThat(pull(a.images, LATEST)).isEqualTo("one");
  }

  @Test
  void aServerThatWasAwayLearnsOfPushesMovedTagsAndDeletions() throws IOException {
    Server a = new Server("a");
    Server b = new Server("b");
    Server away = new Server("c");
    Manifest old = push(away.images, "one", "latest", "old");
    away.close();
    push(a.images, "two", "latest");
    b.images.deleteManifest(APP, old.digest());

    Server back = new Server("c");
    assertThat(back.images.tags(APP)).containsExactly("latest");
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              assertThat(pull(back.disk, LATEST)).isEqualTo("two");
              assertThat(back.disk.hasManifest(APP, old.digest())).isFalse();
            });
  }

  @Test
  void trimmingAndCollectingOnOneServerCountOnAll() throws IOException {
    Server a = new Server("a");
    Server b = new Server("b");
    Manifest first = push(a.images, "one", "z");
    push(b.images, "two", "y");

    a.images.trimTags(APP, 1, (_, _) -> false);
    assertThat(b.images.tags(APP)).containsExactly("y");
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              a.images.collectGarbage(_ -> false);
              assertThatThrownBy(() -> b.images.manifest(APP, first.digest()))
                  .hasMessageContaining("manifest unknown");
            });
    assertThat(pull(a.images, new Tag("y"))).isEqualTo("two");
  }

  @Test
  void imagesThatAreOnlyOnADiskReachTheOtherServers() throws IOException {
    DiskStore restored =
        new DiskStore(
            Layout.under(folder.resolve("a")).data().resolve("registry"),
            Limits.DEFAULT,
            api.timers());
    restored.open();
    push(restored, "one", "latest");

    var _ = new Server("a");
    Server b = new Server("b");
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(pull(b.images, LATEST)).isEqualTo("one"));
  }

  @Test
  void collectingKeepsAnImageWhoseTagAnUnfinishedPushHasMoved() throws IOException {
    Server a = new Server("a");
    push(a.images, "one", "latest");
    Manifest next = push(a.images, "two", "next");

    meanwhile =
        _ ->
            assertThatNoException()
                .isThrownBy(
                    () -> a.disk.putManifest(Repository.shared(APP), next, List.of(LATEST)));
    a.images.collectGarbage(_ -> false);
    meanwhile = _ -> {};

    assertThat(pull(a.images, LATEST)).isEqualTo("one");
  }

  @Test
  void aPushIsNotAcknowledgedIfItsImageIsDeletedAfterItWasCopied() throws IOException {
    Server a = new Server("a");
    Server b = new Server("b");
    Manifest image = push(a.images, "one", "old");

    meanwhile =
        call -> {
          if (call.verb() == Verb.UPDATE) {
            meanwhile = _ -> {};
            assertThatNoException().isThrownBy(() -> b.images.deleteManifest(APP, image.digest()));
          }
        };
    assertThatThrownBy(() -> push(a.images, "one", "latest")).hasMessageContaining("push it again");

    push(a.images, "one", "latest");
    a.close();
    assertThat(pull(b.images, LATEST)).isEqualTo("one");
  }

  @Test
  void aServerMayLeaveOnlyOnceAnotherHoldsItsImages() throws IOException {
    Server a = new Server("a");
    push(a.images, "one", "latest");
    URI first = urls.remove("a"); // so that the newcomer cannot copy by itself
    new Server("b").close();
    assertThatThrownBy(a.depot::handOver).hasMessageContaining("the only copy of an image");

    Server b = new Server("b");
    urls.put("a", first);
    a.depot.handOver();
    a.close();
    assertThat(pull(b.images, LATEST)).isEqualTo("one");
  }
}
