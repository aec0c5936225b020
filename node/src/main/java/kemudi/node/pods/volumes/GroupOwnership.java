package kemudi.node.pods.volumes;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/// Opens a volume to a pod's `fsGroup`. It follows no link inside the volume.
final class GroupOwnership extends SimpleFileVisitor<Path> {
  private static final int FILE_BITS = 0660;
  private static final int FOLDER_BITS = 02770;

  private final int group;

  GroupOwnership(int group) {
    this.group = group;
  }

  /// A folder is changed after its content, so a root that looks right means that all is done.
  void apply(Path volume, boolean onlyOnRootMismatch) throws IOException {
    Path root = volume.toRealPath();
    if (!(onlyOnRootMismatch && isOpen(root, FOLDER_BITS))) {
      Files.walkFileTree(root, this);
    }
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    return attributes.isRegularFile() ? open(file, FILE_BITS) : FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
    return failure instanceof NoSuchFileException
        ? FileVisitResult.CONTINUE
        : super.visitFileFailed(file, failure);
  }

  @Override
  public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure)
      throws IOException {
    return failure == null ? open(folder, FOLDER_BITS) : visitFileFailed(folder, failure);
  }

  private FileVisitResult open(Path path, int bits) throws IOException {
    try {
      if (!isOpen(path, bits)) {
        int mode = mode(path);
        Files.setAttribute(path, "unix:gid", group, NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:mode", mode | bits, NOFOLLOW_LINKS);
      }
    } catch (NoSuchFileException _) {
      // Another pod on the same volume has just removed it.
    }
    return FileVisitResult.CONTINUE;
  }

  private boolean isOpen(Path path, int bits) throws IOException {
    return (int) Files.getAttribute(path, "unix:gid", NOFOLLOW_LINKS) == group
        && (mode(path) & bits) == bits;
  }

  private static int mode(Path path) throws IOException {
    return (int) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) & 07777;
  }
}
