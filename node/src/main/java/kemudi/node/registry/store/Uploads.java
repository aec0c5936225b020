package kemudi.node.registry.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.host.SafeFiles;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;

/// Blobs that are still arriving. An upload is one file and nothing else, so it survives a restart,
/// and its digest is taken from that file at the end.
final class Uploads {
  private static final int BUFFER = 128 << 10;

  /// How much is written between two looks at the disk's free space.
  private static final long STRIDE = 16 << 20;

  /// Takes over a file that has been verified and is on disk.
  @FunctionalInterface
  interface Destination {
    void adopt(Path file) throws IOException;
  }

  private final Path folder;
  private final Path content;
  private final Limits limits;
  private final InstantSource clock;
  private final Set<Path> busy = ConcurrentHashMap.newKeySet();

  private volatile long sizeLimit;

  /// `content` is the folder of what has arrived, which counts towards the size limit.
  Uploads(Path folder, Path content, Limits limits, InstantSource clock) {
    this.content = content;
    this.folder = folder;
    this.limits = limits;
    this.clock = clock;
  }

  void limitSize(long bytes) {
    sizeLimit = bytes;
  }

  synchronized String begin(RepositoryName name) throws IOException {
    if (Folders.names(folder).size() >= limits.uploads()) {
      dropIdle(Duration.ofMinutes(10));
      if (Folders.names(folder).size() >= limits.uploads()) {
        throw Code.TOOMANYREQUESTS.because(
            limits.uploads()
                + " uploads are unfinished, which is the limit: try again in ten minutes");
      }
    }
    String id = UUID.randomUUID().toString();
    touch(Files.createFile(file(name, id)));
    return id;
  }

  long size(RepositoryName name, String id) throws IOException {
    try {
      return Files.size(file(name, id));
    } catch (NoSuchFileException _) {
      throw unknown(name);
    }
  }

  long append(
      RepositoryName name, String id, OptionalLong offset, OptionalLong length, InputStream content)
      throws IOException {
    Path file = reserve(name, id);
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      long size = Files.size(file);
      if (offset.orElse(size) != size) {
        throw Code.BLOB_UPLOAD_INVALID.because(
            416,
            "the upload has "
                + size
                + " bytes, so the next chunk must start there and not at "
                + offset.getAsLong());
      }
      checkRoom(file, size, length.orElse(0));
      byte[] buffer = new byte[BUFFER];
      for (int count; (count = content.read(buffer)) >= 0; ) {
        if (size + count > limits.blobBytes() || size / STRIDE != (size + count) / STRIDE) {
          checkRoom(file, size, count);
        }
        out.write(buffer, 0, count);
        size += count;
      }
      checkSizeLimit(file, 0);
      touch(file);
      return size;
    } finally {
      busy.remove(file);
    }
  }

  /// Refuses more bytes than there is room for, and gives back the room that the upload has taken.
  private void checkRoom(Path file, long size, long more) throws IOException {
    if (size + more > limits.blobBytes()) {
      Files.delete(file);
      throw Code.SIZE_INVALID.because(
          413, "a blob may have at most " + limits.blobBytes() + " bytes: split the layer");
    }
    checkSizeLimit(file, more);
    long free = folder.toFile().getUsableSpace();
    if (free - more < limits.reservedBytes()) {
      Files.delete(file);
      throw Code.DENIED.because(
          507,
          "the registry's disk has "
              + (free >> 20)
              + " MiB free and keeps "
              + (limits.reservedBytes() >> 20)
              + " MiB for the cluster: delete images or other files, then push again");
    }
  }

  private void checkSizeLimit(Path file, long more) throws IOException {
    long limit = sizeLimit;
    if (limit > 0 && sizeOf(content) + sizeOf(folder) + more > limit) {
      Files.delete(file);
      throw Code.DENIED.because(
          413,
          "this would take the registry past its registry-size-limit of "
              + limit
              + " bytes: free space with `kemudi image rm` and `kemudi image gc`, or raise the setting");
    }
  }

  private static long sizeOf(Path files) throws IOException {
    return Folders.names(files).stream()
        .mapToLong(name -> files.resolve(name).toFile().length())
        .sum();
  }

  void finish(RepositoryName name, String id, Digest claimed, Destination destination)
      throws IOException {
    Path file = reserve(name, id);
    try {
      Digest actual = Digest.of(claimed.algorithm(), file);
      if (!actual.equals(claimed)) {
        Files.delete(file);
        throw Code.DIGEST_INVALID.because(
            "what was uploaded has the digest " + actual + ", not " + claimed + ": push it again");
      }
      SafeFiles.sync(file);
      destination.adopt(file);
    } finally {
      busy.remove(file);
    }
  }

  void cancel(RepositoryName name, String id) throws IOException {
    Path file = reserve(name, id);
    try {
      Files.delete(file);
    } finally {
      busy.remove(file);
    }
  }

  /// Deletes the uploads that nothing was added to for so long, and returns their size.
  long dropIdle(Duration idle) throws IOException {
    long freed = 0;
    for (String name : Folders.names(folder)) {
      Path file = folder.resolve(name);
      Instant changed = Instant.ofEpochMilli(file.toFile().lastModified());
      if (changed.plus(idle).isBefore(clock.instant()) && busy.add(file)) {
        try {
          freed += file.toFile().length();
          Files.deleteIfExists(file);
        } finally {
          busy.remove(file);
        }
      }
    }
    return freed;
  }

  /// Keeps every other request off an upload: bytes added after its check would spoil a blob.
  private Path reserve(RepositoryName name, String id) {
    Path file = file(name, id);
    if (!busy.add(file)) {
      throw Code.BLOB_UPLOAD_INVALID.because(
          409, "another request is using this upload: send chunks one at a time");
    }
    if (!Files.exists(file)) {
      busy.remove(file);
      throw unknown(name);
    }
    return file;
  }

  /// Named after both, so that an id is of no use in another repository and never part of a path.
  private Path file(RepositoryName name, String id) {
    return folder.resolve(Digest.of((name + " " + id).getBytes(UTF_8)).hex());
  }

  private void touch(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(clock.instant()));
  }

  private static RegistryError unknown(RepositoryName name) {
    return Code.BLOB_UPLOAD_UNKNOWN.because(
        name + " has no such upload; it may have been finished or abandoned: begin a new one");
  }
}
