package kemudi.node.registry.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/// Builds an image of one layer in memory, for this machine's processor. The same files give the
/// same digest, so pushing it twice changes nothing.
///
/// ```java
/// new SmallImage().program("/bin/busybox", busybox).link("/bin/sh", "busybox")
///     .command("/bin/sh").push(registry, "demo", "1");
/// ```
public final class SmallImage {
  @SuppressWarnings("ArrayRecordComponent") // never compared, nor seen outside this class
  private record Item(byte type, int mode, byte[] content, String target) {}

  private final Map<String, Item> items = new TreeMap<>();
  private JsonObject settings =
      JsonObject.of("Env", JsonArray.ofStrings(List.of("PATH=/usr/sbin:/usr/bin:/sbin:/bin")));

  /// Adds a copy of one of this machine's programs, which must be statically linked.
  public SmallImage program(String path, Path source) throws IOException {
    return add(path, new Item(TarConstants.LF_NORMAL, 0755, Files.readAllBytes(source), ""));
  }

  public SmallImage file(String path, String text) {
    return add(path, new Item(TarConstants.LF_NORMAL, 0644, text.getBytes(UTF_8), ""));
  }

  public SmallImage link(String path, String target) {
    return add(path, new Item(TarConstants.LF_SYMLINK, 0777, new byte[0], target));
  }

  /// Adds a folder that anyone may write to, as `/tmp` is.
  public SmallImage scratchFolder(String path) {
    return add(path + "/", new Item(TarConstants.LF_DIR, 01777, new byte[0], ""));
  }

  /// What a container runs unless its pod says otherwise.
  public SmallImage command(String... words) {
    settings = settings.with("Cmd", JsonArray.ofStrings(List.of(words)));
    return this;
  }

  private SmallImage add(String path, Item item) {
    String name = path.replaceFirst("^/+", "");
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
      items.putIfAbsent(
          name.substring(0, slash + 1), new Item(TarConstants.LF_DIR, 0755, new byte[0], ""));
    }
    items.put(name, item);
    return this;
  }

  /// Pushes it as `REPOSITORY:TAG`, and returns its manifest's digest.
  public Digest push(RegistryClient registry, String repository, String tag) throws IOException {
    RepositoryName name = new RepositoryName(repository);
    byte[] tar = tar();
    byte[] packed = gzip(tar);
    Descriptor layer = Descriptor.of(MediaTypes.LAYER + "+gzip", packed);
    byte[] json =
        JsonWriter.bytes(
            JsonObject.of("architecture", architecture())
                .with("os", "linux")
                .with("config", settings)
                // buildah cannot build on an image whose history leaves out a layer.
                .with("history", JsonArray.of(JsonObject.of("created_by", "kemudi")))
                .with(
                    "rootfs",
                    JsonObject.of("type", "layers")
                        .with("diff_ids", JsonArray.of(Json.of(Digest.of(tar).toString())))));
    Descriptor config = Descriptor.of(MediaTypes.CONFIG, json);
    Manifest manifest = Manifest.ofImage(config, List.of(layer));
    registry.pushBlob(name, layer.digest(), new ByteArrayInputStream(packed));
    registry.pushBlob(name, config.digest(), new ByteArrayInputStream(json));
    registry.pushManifest(name, new Tag(tag), manifest);
    return manifest.digest();
  }

  private byte[] tar() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (var each : items.entrySet()) {
        Item item = each.getValue();
        TarArchiveEntry entry = new TarArchiveEntry(each.getKey(), item.type());
        entry.setMode(item.mode());
        entry.setModTime(0);
        entry.setLinkName(item.target());
        entry.setSize(item.content().length);
        tar.putArchiveEntry(entry);
        tar.write(item.content());
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  /// Runtimes take a plain tar too, but some tools do not.
  private static byte[] gzip(byte[] tar) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(tar);
    }
    return bytes.toByteArray();
  }

  private static String architecture() {
    String name = System.getProperty("os.arch", "");
    return name.equals("aarch64") ? "arm64" : name;
  }
}
