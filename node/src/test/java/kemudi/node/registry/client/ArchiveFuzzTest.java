package kemudi.node.registry.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import kemudi.model.Fuzz;
import kemudi.model.lifecycle.Problem;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveFuzzTest {
  private static final byte[] BLOB = "{}".getBytes(UTF_8);
  private static final String SAVED =
      "[{\"Config\":\"c.json\",\"RepoTags\":[\"web:1\"],\"Layers\":[\"a/layer.tar\"]}]";

  @TempDir Path folder;

  private final Fuzz fuzz = Fuzz.refusedBy(Problem.class).tries(600);

  @Test
  void aDamagedTarFileIsReadOrRefused() throws IOException {
    fuzz.bytes(this::read, saved(SAVED.getBytes(UTF_8)), gzip(saved(SAVED.getBytes(UTF_8))));
  }

  @Test
  void aDamagedListOfDockersIsReadOrRefused() {
    fuzz.bytes(list -> read(saved(list)), SAVED.getBytes(UTF_8));
  }

  @Test
  void aDamagedIndexOfALayoutIsReadOrRefused() {
    Descriptor blob = Descriptor.of(MediaTypes.CONFIG, BLOB);
    Manifest image = Manifest.ofImage(blob, List.of());
    fuzz.bytes(
        index ->
            read(
                tar(
                    Map.of(
                        "index.json",
                        index,
                        "blobs/sha256/" + image.digest().hex(),
                        image.bytes(),
                        "blobs/sha256/" + blob.digest().hex(),
                        BLOB))),
        Manifest.ofIndex(List.of(image.descriptor())).bytes());
  }

  private void read(byte[] bytes) throws IOException {
    Path file = Files.write(folder.resolve("image.tar"), bytes);
    List<ArchivedImage> images = Archive.with(file, ArchivedImage::allIn);
    assertThat(images).isNotEmpty();
  }

  private static byte[] saved(byte[] list) throws IOException {
    return tar(
        Map.of(
            "manifest.json",
            list,
            "c.json",
            BLOB,
            "a/layer.tar",
            BLOB,
            "long/".repeat(30) + "name",
            BLOB));
  }

  private static byte[] tar(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (var file : new TreeMap<>(files).entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
        entry.setSize(file.getValue().length);
        entry.setModTime(0);
        tar.putArchiveEntry(entry);
        tar.write(file.getValue());
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
