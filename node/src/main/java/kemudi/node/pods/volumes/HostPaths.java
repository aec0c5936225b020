package kemudi.node.pods.volumes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import kemudi.model.api.core.HostPathVolumeSource;
import kemudi.node.pods.plan.Refusal;

/// Folders and files of the machine itself.
final class HostPaths {
  private static final int TYPE_BITS = 0170000;

  private HostPaths() {}

  /// The path, once it is known to be of the type that the volume asks for.
  static Path checked(HostPathVolumeSource source) throws IOException {
    Path path = Path.of(source.path());
    String type = source.typeOr("");
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      switch (type) {
        case "DirectoryOrCreate" ->
            Files.setAttribute(Files.createDirectories(path), "unix:mode", 0755);
        case "FileOrCreate" -> Files.setAttribute(Files.createFile(path), "unix:mode", 0644);
        default -> {}
      }
    }
    switch (type) {
      case "" -> {} // the runtime makes a folder if nothing is there
      case "Directory", "DirectoryOrCreate" -> require(path, 0040000, "directory");
      case "File", "FileOrCreate" -> require(path, 0100000, "file");
      case "Socket" -> require(path, 0140000, "socket file");
      case "CharDevice" -> require(path, 0020000, "character device");
      case "BlockDevice" -> require(path, 0060000, "block device");
      default -> throw Refusal.ofConfig(type + " is an invalid volume type");
    }
    return path;
  }

  private static void require(Path path, int type, String name) throws IOException {
    if (!Files.exists(path) || ((int) Files.getAttribute(path, "unix:mode") & TYPE_BITS) != type) {
      throw Refusal.ofConfig("hostPath type check failed: " + path + " is not a " + name);
    }
  }
}
