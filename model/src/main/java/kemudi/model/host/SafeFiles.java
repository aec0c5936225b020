package kemudi.model.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/// Writes files so that a reader, or a start after a power cut, finds the old content or the new.
public final class SafeFiles {
  private SafeFiles() {}

  /// Replaces a file that anyone may read, making its folders as needed.
  public static void write(Path file, String text) throws IOException {
    write(file, text.getBytes(UTF_8), "rw-r--r--");
  }

  /// Replaces a file that only its owner can ever read.
  public static void writeSecret(Path file, String text) throws IOException {
    write(file, text.getBytes(UTF_8), "rw-------");
  }

  /// Replaces a file, with a mode such as `rw-r-----`.
  public static void write(Path file, byte[] content, String mode) throws IOException {
    Path folder = Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Path draft =
        Files.createTempFile(folder, "." + file.getFileName(), ".new"); // born with mode 600
    try {
      Files.write(draft, content);
      setMode(draft, mode);
      sync(draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      sync(folder);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  static void setMode(Path file, String mode) throws IOException {
    if (isPosix(file)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    }
  }

  /// Windows, where only a test's cluster runs, has no modes and syncs nothing that is open to
  /// read.
  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /// Returns once a file's content, or a folder's names, are on disk.
  public static void sync(Path path) throws IOException {
    if (isPosix(path)) {
      try (FileChannel channel = FileChannel.open(path)) {
        channel.force(true);
      }
    }
  }

  /// Deletes a file or folder if it is there. Follows no link, but does enter mounts: unmount
  /// first.
  public static void deleteTree(Path root) throws IOException {
    if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            Files.deleteIfExists(file);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure)
              throws IOException {
            Files.deleteIfExists(folder);
            return FileVisitResult.CONTINUE;
          }
        });
  }
}
