package kemudi.server.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.SplittableRandom;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;

/// A file that only holds disk space, to be given up when the disk is full: deleting an object is a
/// write too.
record Reserve(Path file, int mebibytes) {
  private static final int LARGEST_GROWTH_WHEN_FULL = 4 << 10;

  /// SQLite's, beside its database.
  static Reserve beside(Path database) {
    return new Reserve(database.resolveSibling("reserve"), 16);
  }

  /// Whether a full disk refuses to put this value in place of what is stored. It takes deletions,
  /// and the small updates that go with deleting and with running pods.
  static boolean needsRoom(byte @Nullable [] value, @Nullable Entry stored) {
    return value != null
        && (stored == null || value.length > stored.bytes().length + LARGEST_GROWTH_WHEN_FULL);
  }

  Problem refusal(Path database) {
    return new Problem(
        "store-full",
        "The disk of the database " + database + " is full, so nothing new is stored",
        "Delete objects, images or other files. Writes resume by themselves once "
            + (roomNeeded() >> 20)
            + " MiB are free.");
  }

  /// Twice its size, so that taking it does not fill the disk again.
  private long roomNeeded() {
    return 2L * (mebibytes << 20);
  }

  long freeBytes() {
    return requireNonNull(file.getParent()).toFile().getUsableSpace();
  }

  /// Returns whether the space is held now.
  boolean take() {
    if (file.toFile().length() == mebibytes << 20) {
      return true;
    }
    release();
    if (freeBytes() < roomNeeded()) {
      return false;
    }
    byte[] noise = new byte[1 << 18]; // zeros would take no space on a disk that compresses
    new SplittableRandom().nextBytes(noise);
    try {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      try (OutputStream out = Files.newOutputStream(file)) {
        for (int written = 0; written < mebibytes << 20; written += noise.length) {
          out.write(noise);
        }
      }
      return true;
    } catch (IOException _) {
      release();
      return false;
    }
  }

  void release() {
    var _ = file.toFile().delete();
  }
}
