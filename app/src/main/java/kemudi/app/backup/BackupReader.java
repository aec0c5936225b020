package kemudi.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StreamCorruptedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.pki.Age;
import kemudi.server.store.Dump;

/// Reads what [BackupWriter] wrote, always to its end. A file that is cut, damaged, foreign or
/// newer gives a [Problem].
public final class BackupReader {
  /// Gives the place for one of the registry's files, which is closed after its content.
  @FunctionalInterface
  interface Images {
    OutputStream open(Tar.Header file) throws IOException;
  }

  /// Several times the largest object.
  private static final int LARGEST_IN_MEMORY = 32 << 20;

  private final Path file;
  private final Supplier<String> passphrase;

  /// The passphrase is asked for only if the file is encrypted.
  public BackupReader(Path file, Supplier<String> passphrase) {
    this.file = file;
    this.passphrase = passphrase;
  }

  /// Reads a file that the daemon wrote, which has no passphrase.
  public static Snapshot snapshot(Path file) throws IOException {
    return new BackupReader(file, () -> "").read(_ -> OutputStream.nullOutputStream());
  }

  Snapshot read(Images images) throws IOException {
    try (InputStream raw = new BufferedInputStream(Files.newInputStream(file));
        InputStream in = unpacking(raw)) {
      Snapshot snapshot = readFiles(in, images);
      in.transferTo(OutputStream.nullOutputStream()); // the checksum comes last
      return snapshot;
    } catch (Age.WrongPassphrase e) {
      throw new Problem(
          "wrong-passphrase",
          "The passphrase does not open " + file,
          "Give the one that it was made with. Nothing was changed.",
          e);
    } catch (EOFException e) {
      throw damaged("it ends too early", e);
    } catch (ZipException
        | StreamCorruptedException
        | MalformedException
        | IllegalArgumentException
        | DateTimeParseException e) {
      throw damaged(String.valueOf(e.getMessage()), e);
    }
  }

  private InputStream unpacking(InputStream raw) throws IOException {
    byte[] magic = Age.MAGIC.getBytes(UTF_8);
    raw.mark(magic.length);
    boolean encrypted = Arrays.equals(raw.readNBytes(magic.length), magic);
    raw.reset();
    if (raw.available() == 0) {
      throw foreign();
    }
    try {
      return new GZIPInputStream(encrypted ? Age.decrypting(raw, passphrase.get()) : raw, 64 << 10);
    } catch (ZipException _) {
      throw foreign();
    }
  }

  private Snapshot readFiles(InputStream in, Images images) throws IOException {
    JsonObject manifest = readManifest(in);
    SortedMap<String, byte[]> keys = new TreeMap<>();
    Dump dump =
        new Dump(
            manifest.integer("revision"),
            manifest.integer("newestSecret"),
            new TreeMap<>(),
            new TreeMap<>());
    for (var next = Tar.readHeader(in); next.isPresent(); next = Tar.readHeader(in)) {
      Tar.Header header = next.get();
      int slash = header.path().indexOf('/');
      String name = header.path().substring(slash + 1);
      switch (header.path().substring(0, Math.max(0, slash))) {
        case Snapshot.KEYS -> keys.put(inside(name), bytes(in, header));
        case BackupWriter.OBJECTS -> dump.objects().put(name, bytes(in, header));
        case BackupWriter.CLAIMS -> dump.claims().put(name, new String(bytes(in, header), UTF_8));
        case BackupWriter.IMAGES -> {
          inside(name);
          try (OutputStream out = images.open(header)) {
            Tar.readContent(in, header, out);
          }
        }
        default -> throw new StreamCorruptedException("it holds a file that no backup has");
      }
    }
    if (!keys.containsKey(Snapshot.AUTHORITY)) {
      throw new StreamCorruptedException("it has no keys");
    }
    return new Snapshot(
        manifest.string("server"),
        Instant.parse(manifest.string("taken")),
        new ClusterNetwork(
            Cidr.parse(manifest.string("podRange")),
            Cidr.parse(manifest.string("serviceRange")),
            manifest.string("clusterDomain")),
        keys,
        dump);
  }

  private JsonObject readManifest(InputStream in) throws IOException {
    Optional<Tar.Header> first;
    try {
      first = Tar.readHeader(in);
    } catch (Tar.NotTar _) {
      throw foreign();
    }
    Tar.Header header =
        first.filter(each -> each.path().equals(BackupWriter.MANIFEST)).orElseThrow(this::foreign);
    JsonObject manifest = JsonReader.readObject(bytes(in, header));
    if (manifest.integer("format") > BackupWriter.FORMAT) {
      throw new Problem(
          "backup-too-new",
          file
              + " has format "
              + manifest.integer("format")
              + ", and this release reads only up to "
              + BackupWriter.FORMAT,
          "Restore it with the newer kemudi that wrote it. Nothing was changed.");
    }
    return manifest;
  }

  private static String inside(String path) throws StreamCorruptedException {
    if (Stream.of(path.split("/", -1))
        .anyMatch(step -> step.matches("\\.{0,2}") || step.contains("\0"))) {
      throw new StreamCorruptedException("a file in it would lie outside its folder");
    }
    return path;
  }

  private static byte[] bytes(InputStream in, Tar.Header header) throws IOException {
    if (header.size() > LARGEST_IN_MEMORY) {
      throw new StreamCorruptedException("a file in it is larger than any object");
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream((int) header.size());
    Tar.readContent(in, header, out);
    return out.toByteArray();
  }

  private Problem foreign() {
    return new Problem(
        "backup-foreign",
        file + " is not a kemudi backup",
        "Give a file that `kemudi backup` made, or a snapshot. Nothing was changed.");
  }

  private Problem damaged(String how, Exception cause) {
    return new Problem(
        "backup-damaged",
        file + " is cut short or damaged: " + how,
        "Copy it again, or use another backup. Nothing was changed.",
        cause);
  }
}
