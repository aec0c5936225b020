package kemudi.node.pods.volumes;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.runtime.Mounts;

/// Mounts a part of a volume. A running container can swap any name in the volume for a link to the
/// machine's own files, so each step is opened first and checked afterwards.
record SubPaths(Mounts mounts) {

  /// Shows `subPath` of a volume at `target`, making it a folder if it is missing.
  void bind(Path volume, String subPath, Path target) throws IOException {
    Path relative = Path.of(subPath);
    if (relative.isAbsolute() || List.of(subPath.split("/", -1)).contains("..")) {
      throw Refusal.ofConfig("subPath \"" + subPath + "\" must be a relative path without '..'");
    }
    Path root = volume.toRealPath();
    try (Pinned start = Pinned.open(root)) {
      descend(start, root, relative.iterator(), target);
    }
  }

  private void descend(Pinned here, Path root, Iterator<Path> rest, Path target)
      throws IOException {
    if (!rest.hasNext()) {
      mount(here, target);
      return;
    }
    Path name = here.handle().resolve(rest.next());
    boolean made = !Files.exists(name, LinkOption.NOFOLLOW_LINKS);
    if (made) {
      Files.createDirectory(name);
    }
    try (Pinned next = Pinned.open(name)) {
      if (!next.location().startsWith(root)) {
        throw Refusal.ofConfig(
            "its subPath leads out of the volume through the link " + name.getFileName());
      }
      if (made) {
        Files.setAttribute(
            next.handle(), "unix:mode", (int) Files.getAttribute(root, "unix:mode") & 07777);
      }
      descend(next, root, rest, target);
    }
  }

  private void mount(Pinned source, Path target) throws IOException {
    mounts.unmountBelow(target);
    Files.createDirectories(requireNonNull(target.getParent()));
    Files.deleteIfExists(target);
    mounts.bind(
        source.handle(),
        Files.isDirectory(source.handle())
            ? Files.createDirectory(target)
            : Files.createFile(target));
  }
}
