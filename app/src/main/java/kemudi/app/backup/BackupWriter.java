package kemudi.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.pki.Age;
import kemudi.node.registry.store.LiveCopy;

/// Writes a backup: a gzipped tar, whose checksum covers every byte, inside [Age] if there is a
/// passphrase.
///
/// | file | holds |
/// |---|---|
/// | `kemudi-backup.json` | the format, the server, the time, the ranges and the revision; always first |
/// | `pki/…` | the keys |
/// | `objects/KEY` | an object as the store has it on disk |
/// | `claims/NAME` | the key of the object that holds an address or port |
/// | `registry/…` | the registry's folder, unless this is a snapshot |
public final class BackupWriter {
  /// Raise this whenever an older release could misread any part, the objects and images included.
  static final int FORMAT = 1;

  static final String MANIFEST = "kemudi-backup.json";
  static final String OBJECTS = "objects";
  static final String CLAIMS = "claims";

  /// In the data folder, and in a backup.
  static final String IMAGES = "registry";

  private static final int BUFFER = 64 << 10;

  private static final class Gzip extends GZIPOutputStream {
    Gzip(OutputStream out) throws IOException {
      super(out, BUFFER);
    }

    void compress(boolean worthIt) {
      def.setLevel(worthIt ? Deflater.BEST_SPEED : Deflater.NO_COMPRESSION);
    }
  }

  private BackupWriter() {}

  /// Replaces a file with one that only its owner can read, or leaves it as it was. Takes the data
  /// folder whose images go in too.
  public static void write(
      Path file, Snapshot snapshot, Optional<Path> data, Optional<String> passphrase)
      throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Path draft = Files.createTempFile(folder, ".kemudi-backup", ".new"); // born with mode 600
    draft.toFile().deleteOnExit();
    try {
      try (OutputStream plain = Files.newOutputStream(draft);
          Gzip out =
              new Gzip(passphrase.isPresent() ? Age.encrypting(plain, passphrase.get()) : plain)) {
        out.compress(true);
        writeSnapshot(out, snapshot);
        if (data.isPresent()) {
          LiveCopy.copy(
              data.get().resolve(IMAGES),
              (path, size, modified, content) -> {
                out.compress(size < BUFFER); // layers are compressed already
                Tar.write(out, new Tar.Header(IMAGES + "/" + path, size, modified), content);
              });
        }
        Tar.end(out);
      }
      SafeFiles.sync(draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      SafeFiles.sync(folder);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  static void write(Path file, Snapshot snapshot) throws IOException {
    write(file, snapshot, Optional.empty(), Optional.empty());
  }

  private static void writeSnapshot(OutputStream out, Snapshot snapshot) throws IOException {
    JsonObject manifest =
        JsonObject.of("server", snapshot.server())
            .with("format", FORMAT)
            .with("taken", snapshot.taken().toString())
            .with("revision", snapshot.dump().revision())
            .with("newestSecret", snapshot.dump().newestSecret())
            .with("podRange", snapshot.network().pods().toString())
            .with("serviceRange", snapshot.network().services().toString())
            .with("clusterDomain", snapshot.network().domain());
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put(MANIFEST, JsonWriter.bytes(manifest));
    snapshot.keys().forEach((name, bytes) -> files.put(Snapshot.KEYS + "/" + name, bytes));
    snapshot.dump().objects().forEach((key, bytes) -> files.put(OBJECTS + "/" + key, bytes));
    snapshot
        .dump()
        .claims()
        .forEach((name, key) -> files.put(CLAIMS + "/" + name, key.getBytes(UTF_8)));
    for (Map.Entry<String, byte[]> each : files.entrySet()) {
      Tar.write(
          out,
          new Tar.Header(each.getKey(), each.getValue().length, snapshot.taken()),
          new ByteArrayInputStream(each.getValue()));
    }
  }
}
