package kemudi.node.registry.client;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RegistryError;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;

/// The files in a tar archive, by name. Nothing is unpacked, so a name or link in it cannot lead to
/// a file of this machine.
final class Archive implements AutoCloseable {
  private static final int MAX_LINKS = 8;

  private final TarFile tar;
  private final Map<Path, TarArchiveEntry> entries = new HashMap<>();

  private Archive(TarFile tar) {
    this.tar = tar;
    tar.getEntries().forEach(entry -> entries.put(key(entry.getName()), entry));
  }

  /// What is done with an open archive.
  @FunctionalInterface
  interface Use<T> {
    T apply(Archive archive) throws IOException;
  }

  /// Opens an archive for one use. Whatever is wrong with it becomes a [Problem].
  static <T> T with(Path file, Use<T> use) {
    try (Archive archive = open(file)) {
      return use.apply(archive);
    } catch (IOException | MalformedException | RegistryError | InvalidPathException e) {
      throw new Problem(
          "bad-archive",
          "Cannot import " + file + ": " + e.getMessage(),
          "Give a whole tar file, plain or gzipped, from `docker save` or `skopeo copy ... oci-archive:FILE`.",
          e);
    }
  }

  /// Opens a plain or gzipped archive, or a pipe. An archive's index may come last, so what cannot
  /// be read in any order is first copied to a temporary file.
  private static Archive open(Path file) throws IOException {
    try (InputStream in = new BufferedInputStream(new java.io.FileInputStream(file.toFile()))) {
      in.mark(2);
      boolean gzipped = isGzip(in);
      in.reset();
      if (!gzipped && Files.isRegularFile(file)) {
        return new Archive(new TarFile(file));
      }
      Path copy = Files.createTempFile("kemudi-import", ".tar");
      try (OutputStream out = Files.newOutputStream(copy)) {
        (gzipped ? new GZIPInputStream(in, 64 << 10) : in).transferTo(out);
        return new Archive(new TarFile(copy));
      } finally {
        Files.delete(copy); // it lives on while it is open
      }
    }
  }

  static boolean isGzip(InputStream in) throws IOException {
    return in.read() == 0x1f && in.read() == 0x8b;
  }

  boolean has(String name) {
    return find(name).isPresent();
  }

  long size(String name) throws IOException {
    return require(name).getSize();
  }

  InputStream read(String name) throws IOException {
    return tar.getInputStream(require(name));
  }

  /// The whole of a manifest or an index.
  byte[] readSmall(String name) throws IOException {
    if (size(name) > Manifest.MAX_BYTES) {
      throw new IOException(name + " has more than " + Manifest.MAX_BYTES + " bytes");
    }
    try (InputStream in = read(name)) {
      return in.readAllBytes();
    }
  }

  private TarArchiveEntry require(String name) throws IOException {
    return find(name).orElseThrow(() -> new IOException("it lacks " + name));
  }

  /// Follows links, as which `docker save` writes a layer that occurs twice.
  private Optional<TarArchiveEntry> find(String name) {
    Path path = key(name);
    for (int links = 0; links < MAX_LINKS; links++) {
      TarArchiveEntry entry = entries.get(path);
      if (entry == null || !(entry.isSymbolicLink() || entry.isLink())) {
        return Optional.ofNullable(entry);
      }
      path =
          entry.isLink()
              ? key(entry.getLinkName())
              : path.resolveSibling(entry.getLinkName()).normalize();
    }
    return Optional.empty();
  }

  private static Path key(String name) {
    return Path.of("/", name).normalize();
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }
}
