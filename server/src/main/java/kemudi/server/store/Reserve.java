package kemudi.server.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.SplittableRandom;

/// A file that only holds disk space, to be given up when the disk is full: deleting an object is a
/// write too.
record Reserve(Path file) {
  private static final int MEBIBYTES = 16;

  /// Twice its size, so that taking it does not fill the disk again.
  static final long ROOM_NEEDED = 2L * (MEBIBYTES << 20);

  long freeBytes() {
    return requireNonNull(file.getParent()).toFile().getUsableSpace();
  }

  /// Returns whether the space is held now.
  boolean take() {
    if (file.toFile().length() == MEBIBYTES << 20) {
      return true;
    }
    release();
    if (freeBytes() < ROOM_NEEDED) {
      return false;
    }
    byte[] noise = new byte[1 << 18]; // zeros would take no space on a disk that compresses
    new SplittableRandom().nextBytes(noise);
    try {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      try (OutputStream out = Files.newOutputStream(file)) {
        for (int written = 0; written < MEBIBYTES << 20; written += noise.length) {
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
