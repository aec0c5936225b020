package kemudi.node.registry.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.lifecycle.Problem;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskStoreTest {
  private static final RepositoryName NAME = new RepositoryName("team/web");
  private static final Repository WEB = new Repository(NAME, "team", "uid");
  private static final Duration PATIENCE = Duration.ofHours(1);
  private static final OptionalLong UNKNOWN = OptionalLong.empty();

  @TempDir private Path root;
  private final ManualTimers timers = new ManualTimers();
  private DiskStore store;

  @BeforeEach
  void open() {
    open(new Limits(1000, 0, 20, PATIENCE));
  }

  private void open(Limits limits) {
    store = new DiskStore(root, limits, timers);
    store.open();
  }

  private String upload(String content) throws IOException {
    String id = store.beginUpload(NAME);
    store.appendUpload(
        NAME, id, UNKNOWN, UNKNOWN, new ByteArrayInputStream(content.getBytes(UTF_8)));
    return id;
  }

  /// As clients do it: asks first, and uploads what is missing.
  private Descriptor blob(String content) throws IOException {
    Descriptor blob = Descriptor.of(MediaTypes.LAYER, content.getBytes(UTF_8));
    try {
      store.holdBlob(NAME, blob.digest());
    } catch (RegistryError _) {
      store.finishUpload(WEB, upload(content), blob.digest());
    }
    return blob;
  }

  private Manifest image(String content, String... tags) throws IOException {
    return put(Manifest.ofImage(blob("base"), List.of(blob(content))), tags);
  }

  private Manifest put(Manifest manifest, String... tags) throws IOException {
    store.putManifest(WEB, manifest, Stream.of(tags).map(Tag::new).toList());
    return manifest;
  }

  private void assertWhole(Manifest manifest) throws IOException {
    for (Descriptor blob : store.manifest(NAME, manifest.digest()).blobs()) {
      try (InputStream in = store.readBlob(NAME, blob.digest(), 0)) {
        assertThat(Digest.of(in.readAllBytes())).isEqualTo(blob.digest());
      }
    }
  }

  @Test
  void aDeletedImageIsFreedAtOnceButForWhatOthersUse() throws IOException {
    Manifest kept = image("kept", "1");
    Manifest gone = image("gone", "2");
    store.deleteManifest(NAME, gone.digest());

    assertThat(store.collectGarbage(_ -> true))
        .isEqualTo(new Collected(0, 2, gone.bytes().length + 4, 0));
    assertWhole(kept);

    store.deleteManifest(NAME, kept.digest());
    store.collectGarbage(_ -> true);
    assertThat(store.find(NAME)).isEmpty();
    assertThat(root.resolve("content")).isEmptyDirectory();
  }

  @Test
  void whatAPushHasSentOrFoundSurvivesCollectionAndARestart() throws IOException {
    Manifest old = image("old", "1");
    Manifest next = Manifest.ofImage(blob("base"), List.of(blob("new")));
    store.deleteManifest(NAME, old.digest());

    assertThat(store.collectGarbage(_ -> false).sparedBytes()).isEqualTo(7);
    timers.advance(Duration.ofMinutes(1));
    open();
    store.collectGarbage(_ -> false);
    assertWhole(put(next, "2"));
  }

  @Test
  void anAbandonedPushIsCleanedUp() throws IOException {
    blob("whole");
    String id = upload("part");
    assertThat(store.collectGarbage(_ -> true)).isEqualTo(new Collected(0, 0, 0, 5));

    timers.advance(PATIENCE.plusSeconds(1));
    assertThat(store.collectGarbage(_ -> true)).isEqualTo(new Collected(0, 1, 9, 0));
    assertThatThrownBy(() -> store.uploadSize(NAME, id)).hasMessageContaining("no such upload");
  }

  @Test
  void untaggedManifestsGoUnlessSomethingLeadsToThem() throws IOException {
    Manifest child = image("child");
    put(Manifest.ofIndex(List.of(child.descriptor())), "multi");
    byte[] about =
        JsonWriter.bytes(
            JsonReader.readObject(child.bytes()).with("subject", child.descriptor().json()));
    Manifest signature = put(new Manifest(about, "", Digest.of(about)));
    Manifest inUse = image("in use", "latest");
    Manifest replaced = image("replaced", "latest");
    Manifest latest = image("latest", "latest");
    timers.advance(PATIENCE.plusSeconds(1));
    Manifest awaitingItsIndex = image("fresh");

    assertThat(store.collectGarbage(inUse.digest()::equals).manifests()).isOne();

    for (Manifest kept : List.of(child, signature, inUse, latest, awaitingItsIndex)) {
      assertWhole(kept);
    }
    assertThatThrownBy(() -> store.manifest(NAME, replaced.digest()))
        .hasMessageContaining("manifest unknown");
  }

  @Test
  void pushesThatShareALayerAllSucceedAmidDeletionAndCollection() throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Callable<Integer>> pushers =
          IntStream.range(0, 4)
              .<Callable<Integer>>mapToObj(
                  pusher ->
                      () -> {
                        for (int round = 0; round < 15; round++) {
                          Manifest image = image(pusher + " " + round, "t" + pusher);
                          assertWhole(image);
                          store.deleteManifest(NAME, image.digest());
                          store.collectGarbage(_ -> false);
                        }
                        return pusher;
                      })
              .toList();
      for (var pusher : threads.invokeAll(pushers)) {
        pusher.get();
      }
    }
    assertThat(root.resolve("content")).isEmptyDirectory();
  }

  @Test
  void aDamagedManifestStopsCollectionAndIsMendedByAPush() throws IOException {
    Manifest image = image("layer", "1");
    Files.writeString(root.resolve("content").resolve(image.digest().toString()), "{}");

    assertThatThrownBy(() -> store.collectGarbage(_ -> true)).hasMessageContaining("is damaged");
    assertWhole(put(image, "1"));
  }

  @Test
  void anUploadThatBreaksOffKeepsWhatArrivedAndAdmitsOneRequestAtATime() throws IOException {
    String id = store.beginUpload(NAME);
    InputStream breaking =
        new InputStream() {
          @Override
          public int read() throws IOException {
            return read(new byte[1], 0, 1);
          }

          @Override
          public int read(byte[] into, int at, int length) throws IOException {
            assertThatThrownBy(() -> store.finishUpload(WEB, id, Digest.of(new byte[3])))
                .hasMessageContaining("another request");
            throw new IOException("connection reset");
          }
        };
    InputStream content =
        new java.io.SequenceInputStream(new ByteArrayInputStream(new byte[3]), breaking);

    assertThatThrownBy(() -> store.appendUpload(NAME, id, UNKNOWN, UNKNOWN, content))
        .hasMessage("connection reset");
    assertThat(
            store.appendUpload(
                NAME, id, OptionalLong.of(3), UNKNOWN, new ByteArrayInputStream(new byte[2])))
        .isEqualTo(5);
  }

  @Test
  void limitsAreEnforced() throws IOException {
    assertThatThrownBy(() -> upload("x".repeat(1001))).hasMessageContaining("at most 1000 bytes");
    assertThatThrownBy(
            () ->
                store.appendUpload(
                    NAME,
                    upload(""),
                    UNKNOWN,
                    OptionalLong.of(1001),
                    InputStream.nullInputStream()))
        .hasMessageContaining("at most 1000 bytes");
    open(new Limits(1000, Long.MAX_VALUE, 1, PATIENCE));
    assertThatThrownBy(() -> upload("x")).hasMessageContaining("MiB free");
    assertThat(root.resolve("uploads")).isEmptyDirectory();

    store.beginUpload(NAME);
    assertThatThrownBy(() -> store.beginUpload(NAME)).hasMessageContaining("which is the limit");
    timers.advance(Duration.ofMinutes(11));
    assertThat(store.uploadSize(NAME, store.beginUpload(NAME))).isZero();
  }

  @Test
  void aRepositoryKeepsItsFirstOwner() throws IOException {
    Manifest image = image("layer", "1");
    assertThatThrownBy(() -> store.putManifest(Repository.shared(NAME), image, List.of()))
        .hasMessageContaining("another owner");
    assertThat(store.repositories()).containsExactly(WEB);
  }

  @Test
  void aNewerFormatIsRefusedUntouched(@TempDir Path newer) throws IOException {
    Files.writeString(newer.resolve("format"), "2\n");
    assertThatThrownBy(new DiskStore(newer, Limits.DEFAULT, timers)::open)
        .isInstanceOf(Problem.class)
        .hasMessageContaining("format 2");
    assertThat(Folders.names(newer)).containsExactly("format");
  }
}
