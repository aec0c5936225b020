package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.node.registry.client.Images;
import kemudi.node.registry.client.RegistryClient;
import kemudi.node.registry.client.SmallImage;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.RepositoryName;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImagesTest {
  private static final String CONFIG = "{\"os\":\"linux\",\"architecture\":\"arm64\"}";

  @TempDir private Path root;
  @AutoClose private RunningRegistry running;
  private RegistryClient client;
  private Images images;

  @BeforeEach
  void start() {
    running = new RunningRegistry(root);
    client = running.client("admin");
    images = new Images(client);
  }

  /// Content that starts with `->` makes a link.
  private Path archive(boolean gzipped, Map<String, String> files) throws IOException {
    Path file = Files.createTempFile(root, "image", ".tar");
    try (OutputStream out = Files.newOutputStream(file);
        var tar = new TarArchiveOutputStream(gzipped ? new GZIPOutputStream(out) : out)) {
      for (var each : new TreeMap<>(files).entrySet()) {
        boolean link = each.getValue().startsWith("->");
        byte[] content = link ? new byte[0] : each.getValue().getBytes(UTF_8);
        var entry =
            new TarArchiveEntry(
                "./" + each.getKey(), link ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL);
        entry.setLinkName(link ? each.getValue().substring(2) : "");
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
      }
    }
    return file;
  }

  private Path dockerSave(boolean gzipped, String tags, String secondLayer) throws IOException {
    return archive(
        gzipped,
        Map.of(
            "config.json",
            CONFIG,
            "a/layer.tar",
            "12345",
            "b/layer.tar",
            secondLayer,
            "manifest.json",
            "[{\"Config\":\"config.json\",\"RepoTags\":"
                + tags
                + ",\"Layers\":[\"a/layer.tar\",\"b/layer.tar\"]}]"));
  }

  private List<String> listed() {
    return images.list().stream().map(image -> image.name() + " " + image.platforms()).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDockerArchiveKeepsItsNames(boolean gzipped) throws IOException {
    images.importArchive(
        dockerSave(
            gzipped,
            "[\"nginx:1.27\",\"old:5001/a/b\",\"localhost:5000/web:1\"]",
            "->../a/layer.tar"),
        Optional.empty());

    assertThat(listed())
        .containsExactly(
            "docker.io/library/nginx:1.27 [linux/arm64]",
            "old:5001/a/b:latest [linux/arm64]",
            "localhost:5000/web:1 [linux/arm64]");
    assertThat(images.list().getFirst().bytes()).isEqualTo(CONFIG.length() + 5);
  }

  @Test
  void anIndexIsCutDownToThePlatformsThatWereSavedAndRemovedWithThem() throws IOException {
    Descriptor config = Descriptor.of(MediaTypes.CONFIG, CONFIG.getBytes(UTF_8));
    Manifest image = Manifest.ofImage(config, List.of());
    Manifest index =
        Manifest.ofIndex(
            List.of(Descriptor.of(MediaTypes.MANIFEST, new byte[1]), image.descriptor()));
    Descriptor named =
        new Descriptor(
            index
                .descriptor()
                .json()
                .with("annotations", JsonObject.of("io.containerd.image.name", "quay.io/a/b:1")));
    Path file =
        archive(
            false,
            Map.of(
                "index.json",
                new String(Manifest.ofIndex(List.of(named)).bytes(), UTF_8),
                "blobs/sha256/" + config.digest().hex(),
                CONFIG,
                "blobs/sha256/" + image.digest().hex(),
                new String(image.bytes(), UTF_8),
                "blobs/sha256/" + index.digest().hex(),
                new String(index.bytes(), UTF_8)));

    images.importArchive(file, Optional.empty());
    images.importArchive(file, Optional.of("quay.io/a/b:2"));
    images.remove("quay.io/a/b:1");
    assertThat(listed()).containsExactly("quay.io/a/b:2 [linux/arm64]");

    images.remove("quay.io/a/b:2");
    assertThat(client.repositories()).isEmpty();
  }

  @Test
  void whatCannotBeImportedIsExplained() throws IOException {
    Path whole = dockerSave(false, "[\"web\"]", "x".repeat(5000));
    Map<Path, String> expected =
        Map.of(
            root.resolve("absent"), "bad-archive",
            Files.writeString(root.resolve("text"), "no tar ".repeat(200)), "bad-archive",
            Files.write(root.resolve("cut"), Arrays.copyOf(Files.readAllBytes(whole), 3000)),
                "bad-archive",
            archive(false, Map.of("etc/passwd", "")), "bad-archive",
            dockerSave(false, "[\"web\"]", "->" + whole), "bad-archive",
            dockerSave(false, "[\"web\"]", "->layer.tar"), "bad-archive",
            dockerSave(false, "[\"Web\"]", "x"), "bad-image-name",
            dockerSave(false, "null", "x"), "archive-names");

    expected.forEach(
        (file, code) ->
            assertThatThrownBy(() -> images.importArchive(file, Optional.empty()))
                .isInstanceOfSatisfying(
                    Problem.class,
                    problem ->
                        assertThat(problem.code()).as(problem.getMessage()).isEqualTo(code)));
    assertThat(listed()).isEmpty();
    assertThatThrownBy(() -> images.remove("web"))
        .hasMessageStartingWith("The registry has no image docker.io/library/web:latest");
  }

  @ParameterizedTest
  @ValueSource(ints = {8 << 20, 9_000_000})
  void aLargeLayerIsImportedInChunks(int size) throws IOException {
    images.importArchive(dockerSave(false, "null", "x".repeat(size)), Optional.of("big"));
    assertThat(images.list().getFirst().bytes()).isEqualTo(CONFIG.length() + 5 + size);
  }

  @Test
  void aSmallImageHoldsItsFilesAndAlwaysHasOneDigest() throws IOException {
    Path program = Files.writeString(root.resolve("program"), "x".repeat(9000));
    SmallImage image =
        new SmallImage()
            .program("/bin/busybox", program)
            .link("/bin/sh", "busybox")
            .scratchFolder("/tmp")
            .file("/www/index.html", "hi")
            .command("sh");

    Digest digest = image.push(client, "demo", "1");

    assertThat(image.push(client, "demo", "2")).isEqualTo(digest);
    Descriptor layer =
        client.manifest(new RepositoryName("demo"), digest).orElseThrow().blobs().getLast();
    List<String> entries = new ArrayList<>();
    try (var tar =
        new TarArchiveInputStream(
            new GZIPInputStream(
                running
                    .origin()
                    .resolve("/v2/demo/blobs/" + layer.digest())
                    .toURL()
                    .openStream()))) {
      for (var entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        entries.add(
            "%s %o %d%s"
                .formatted(entry.getName(), entry.getMode(), entry.getSize(), entry.getLinkName()));
      }
    }
    assertThat(entries)
        .containsExactly(
            "bin/ 755 0",
            "bin/busybox 755 9000",
            "bin/sh 777 0busybox",
            "tmp/ 1777 0",
            "www/ 755 0",
            "www/index.html 644 2");
    assertThatThrownBy(() -> image.push(running.client("dev"), "demo", "1"))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("dev may not push to demo");
  }
}
