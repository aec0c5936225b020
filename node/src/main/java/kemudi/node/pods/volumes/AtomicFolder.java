package kemudi.node.pods.volumes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.node.pods.plan.Refusal;

/// A folder whose files all change at once. Each visible name is a link through `..data`, itself a
/// link to the current version, which one rename replaces. Programs that reload their settings
/// watch for exactly that.
record AtomicFolder(Path root, OptionalLong group) {
  private static final String CURRENT = "..data";

  boolean isFilled() {
    return Files.exists(root.resolve(CURRENT));
  }

  /// Makes the folder hold these files, and touches nothing if it does.
  void write(Map<String, ProjectedFile> files) throws IOException {
    Map<Path, ProjectedFile> wanted = new TreeMap<>();
    files.forEach((name, file) -> wanted.put(checked(name), file));
    if (!holds(wanted)) {
      directory(root);
      Path version = Files.createTempDirectory(root, "..version_");
      directory(version);
      for (var entry : wanted.entrySet()) {
        write(version, entry.getKey(), entry.getValue());
      }
      Path next = root.resolve("..data_tmp");
      Files.deleteIfExists(next);
      Files.createSymbolicLink(next, version.getFileName());
      Files.move(next, root.resolve(CURRENT), StandardCopyOption.ATOMIC_MOVE);
    }
    link(wanted.keySet().stream().map(path -> path.getName(0)).collect(Collectors.toSet()));
  }

  private static Path checked(String name) {
    Path path = Path.of(name).normalize();
    if (path.isAbsolute() || path.toString().isEmpty() || path.toString().startsWith("..")) {
      throw Refusal.ofConfig(
          "invalid path \"" + name + "\": it must be relative and must not start with '..'");
    }
    return path;
  }

  private boolean holds(Map<Path, ProjectedFile> wanted) throws IOException {
    if (!isFilled()) {
      return false;
    }
    Path version = root.resolve(CURRENT).toRealPath();
    try (Stream<Path> all = Files.walk(version)) {
      if (!all.filter(Files::isRegularFile)
          .map(version::relativize)
          .collect(Collectors.toSet())
          .equals(wanted.keySet())) {
        return false;
      }
    }
    for (var entry : wanted.entrySet()) {
      if (!Arrays.equals(
          Files.readAllBytes(version.resolve(entry.getKey())), entry.getValue().bytes())) {
        return false;
      }
    }
    return true;
  }

  private void write(Path version, Path name, ProjectedFile file) throws IOException {
    for (int depth = 1; depth < name.getNameCount(); depth++) {
      directory(version.resolve(name.subpath(0, depth)));
    }
    Path path = Files.write(version.resolve(name), file.bytes());
    if (file.owner().isPresent()) {
      Files.setAttribute(path, "unix:uid", (int) file.owner().getAsLong());
    }
    own(path, file.mode(), 0440);
  }

  private void directory(Path path) throws IOException {
    own(Files.createDirectories(path), path.equals(root) ? 0777 : 0755, 02550);
  }

  private void own(Path path, int mode, int forGroup) throws IOException {
    if (group.isPresent()) {
      Files.setAttribute(path, "unix:gid", (int) group.getAsLong());
    }
    Files.setAttribute(path, "unix:mode", group.isPresent() ? mode | forGroup : mode);
  }

  /// Links the visible names, and removes stale links and versions. Anything else is a mount point
  /// that the runtime made for a volume inside this one.
  private void link(Set<Path> names) throws IOException {
    for (Path name : names) {
      if (!Files.exists(root.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
        Files.createSymbolicLink(root.resolve(name), Path.of(CURRENT).resolve(name));
      }
    }
    Set<Path> own = Set.of(Path.of(CURRENT), Files.readSymbolicLink(root.resolve(CURRENT)));
    try (Stream<Path> all = Files.list(root)) {
      for (Path entry : all.toList()) {
        Path name = entry.getFileName();
        if (!names.contains(name)
            && !own.contains(name)
            && (Files.isSymbolicLink(entry) || name.toString().startsWith(".."))) {
          SafeFiles.deleteTree(entry);
        }
      }
    }
  }
}
