package kemudi.app.backup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.machine.MachineFiles;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;

/// A backup that has been read to its end, and can be laid into a data folder. Keys and images go
/// to their places. The objects wait for the next start, when the store and the machine's name are
/// known: see [StoreOrigin].
public final class Restore {
  private static final String STAGE = ".restoring";

  /// Room for the store, which is larger than its objects, besides the images.
  private static final long HEADROOM = 64 << 20;

  private final BackupReader reader;
  private final Snapshot snapshot;
  private boolean hasImages;
  private long imageBytes;

  /// Throws a [Problem] unless the file is a whole backup.
  public Restore(BackupReader reader) throws IOException {
    this.reader = reader;
    this.snapshot =
        reader.read(
            file -> {
              hasImages = true;
              imageBytes += file.size();
              return OutputStream.nullOutputStream();
            });
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public boolean hasImages() {
    return hasImages;
  }

  /// Whether a data folder has any part of a cluster.
  public static boolean isOccupied(Path data) {
    return Stream.concat(
            Stream.of(Snapshot.KEYS, BackupWriter.IMAGES, MachineFiles.RESTORED),
            StoreOrigin.STORES.stream())
        .anyMatch(name -> Files.exists(data.resolve(name)));
  }

  /// Returns the folder to which it has moved what was in the way, if anything was.
  public Optional<Path> into(Path data, Instant now) throws IOException {
    requireRoom(Files.createDirectories(data));
    Path stage = data.resolve(STAGE);
    SafeFiles.deleteTree(stage);
    try {
      unpack(privateFolder(stage));
      // Last the objects: until they are there, a start finds keys without a store, and refuses.
      List<String> parts =
          hasImages
              ? List.of(Snapshot.KEYS, BackupWriter.IMAGES, MachineFiles.RESTORED)
              : List.of(Snapshot.KEYS, MachineFiles.RESTORED);
      Optional<Path> aside =
          setAside(
              data, Stream.concat(StoreOrigin.STORES.stream(), parts.reversed().stream()), now);
      for (String part : parts) {
        Files.move(stage.resolve(part), data.resolve(part), StandardCopyOption.ATOMIC_MOVE);
        SafeFiles.sync(data);
      }
      return aside;
    } finally {
      SafeFiles.deleteTree(stage);
    }
  }

  private void requireRoom(Path data) {
    long needed =
        imageBytes
            + HEADROOM
            + 2
                * snapshot.dump().objects().values().stream()
                    .mapToLong(bytes -> bytes.length)
                    .sum();
    long free = data.toFile().getUsableSpace();
    if (free < needed) {
      throw new Problem(
          "disk-too-small",
          "The restore needs "
              + (needed >> 20)
              + " MiB, and the disk of "
              + data
              + " has "
              + (free >> 20)
              + " MiB free",
          "Make room, or give a --data-dir on another disk.");
    }
  }

  private void unpack(Path stage) throws IOException {
    Path keys = privateFolder(stage.resolve(Snapshot.KEYS));
    for (Map.Entry<String, byte[]> key : snapshot.keys().entrySet()) {
      SafeFiles.write(keys.resolve(key.getKey()), key.getValue(), "rw-------");
    }
    Path waiting = privateFolder(stage.resolve(MachineFiles.RESTORED));
    BackupWriter.write(waiting.resolve(StoreOrigin.OBJECTS), snapshot);
    MachineFiles.writeRestoredRanges(waiting, snapshot.network());
    if (hasImages) {
      unpackImages(stage);
    }
  }

  private void unpackImages(Path stage) throws IOException {
    Path images = privateFolder(stage.resolve(BackupWriter.IMAGES));
    Map<Path, Instant> modified = new HashMap<>();
    reader.read(
        header -> {
          Path file = stage.resolve(header.path());
          modified.put(file, header.modified());
          Files.createDirectories(requireNonNull(file.getParent()));
          return Files.newOutputStream(file);
        });
    for (Map.Entry<Path, Instant> file : modified.entrySet()) { // it tells which tags are newest
      Files.setLastModifiedTime(file.getKey(), FileTime.from(file.getValue()));
    }
    try (Stream<Path> all = Files.walk(images)) {
      for (Path each : all.toList()) {
        SafeFiles.sync(each);
      }
    }
  }

  private static Optional<Path> setAside(Path data, Stream<String> names, Instant now)
      throws IOException {
    List<String> present = names.filter(name -> Files.exists(data.resolve(name))).toList();
    if (present.isEmpty()) {
      return Optional.empty();
    }
    Path aside = privateFolder(data.resolve("replaced-" + SnapshotFolder.STAMP.format(now)));
    for (String name : present) {
      Files.move(data.resolve(name), aside.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
    SafeFiles.sync(aside);
    return Optional.of(aside);
  }

  static Path privateFolder(Path folder) throws IOException {
    return Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }
}
