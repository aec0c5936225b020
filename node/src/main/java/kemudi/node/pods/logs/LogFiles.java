package kemudi.node.pods.logs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.host.SafeFiles;
import kemudi.model.value.Times;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.MountTable;

/// The log files of all pods, under a folder that is `/var/log` on a real machine.
public record LogFiles(Path root) {
  public static final LogFiles SYSTEM = new LogFiles(Path.of("/var/log"));

  static final long ROTATE_AT = 10 << 20;
  private static final int OLD_FILES_KEPT = 4;
  private static final int LONGEST_NAME = 255;

  public Path folder(Pod pod) {
    String suffix = "_" + pod.uid();
    return root.resolve("pods").resolve(clipped(pod.namespace() + "_" + pod.name(), suffix));
  }

  /// A run's file within its pod's folder.
  public static String relative(String container, int attempt) {
    return container + "/" + attempt + ".log";
  }

  public Path file(Pod pod, Instance run) {
    return folder(pod).resolve(relative(run.name(), run.attempt()));
  }

  private Path link(Pod pod, String container, String id) {
    return root.resolve("containers")
        .resolve(clipped(pod.name() + "_" + pod.namespace() + "_" + container, "-" + id + ".log"));
  }

  private static String clipped(String name, String suffix) {
    return name.substring(0, Math.min(name.length(), LONGEST_NAME - suffix.length())) + suffix;
  }

  /// Makes room for a new run's log, and the link by which collectors find it.
  public void prepare(Pod pod, String container, int attempt, String id) throws IOException {
    Files.createDirectories(folder(pod).resolve(container));
    Files.createDirectories(root.resolve("containers"));
    Files.deleteIfExists(link(pod, container, id));
    Files.createSymbolicLink(
        link(pod, container, id), folder(pod).resolve(relative(container, attempt)));
  }

  /// Moves a running container's log aside if it has grown too long, and has it start a new one.
  public void rotate(Pod pod, Instance run, Instant now, Runnable reopen) throws IOException {
    Path file = file(pod, run);
    if (Files.exists(file)) {
      if (Files.size(file) < ROTATE_AT) {
        return;
      }
      String stamp = Times.seconds(now).replaceAll("[-:Z]", "").replace('T', '-');
      Files.move(file, file.resolveSibling(file.getFileName() + "." + stamp));
    } else {
      Files.createDirectories(folder(pod).resolve(run.name())); // someone deleted it
    }
    reopen.run();
    for (Path old : rotated(file).reversed().stream().skip(OLD_FILES_KEPT).toList()) {
      Files.delete(old);
    }
  }

  private static List<Path> rotated(Path file) throws IOException {
    return children(
        requireNonNull(file.getParent()), name -> name.startsWith(file.getFileName() + "."));
  }

  public void remove(Pod pod, Instance run) throws IOException {
    Files.deleteIfExists(link(pod, run.name(), run.id()));
    Files.deleteIfExists(file(pod, run));
    for (Path old : rotated(file(pod, run))) {
      Files.delete(old);
    }
  }

  /// Removes all of one pod's logs and links. It takes a uid because that may be all that is left.
  public void remove(String podUid) throws IOException {
    for (Path link : children(root.resolve("containers"), _ -> true)) {
      try {
        if (Files.isSymbolicLink(link)
            && Files.readSymbolicLink(link).toString().contains("_" + podUid + "/")) {
          Files.delete(link);
        }
      } catch (NoSuchFileException _) {
        // Another pod's, which went meanwhile.
      }
    }
    for (Path folder : children(root.resolve("pods"), name -> name.endsWith("_" + podUid))) {
      SafeFiles.deleteTree(folder);
    }
  }

  /// Removes the two shared folders, unless someone else has logs there.
  public void removeIfEmpty() throws IOException {
    for (Path folder : List.of(root.resolve("pods"), root.resolve("containers"))) {
      if (children(folder, _ -> true).isEmpty()
          && !Files.isSymbolicLink(folder)
          && !MountTable.read().isMounted(folder)) {
        Files.deleteIfExists(folder);
      }
    }
  }

  private static List<Path> children(Path folder, Predicate<String> named) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(path -> named.test(path.getFileName().toString())).sorted().toList();
    }
  }
}
