package kemudi.app.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;

/// Deletes kemudi's folders, and nothing that is mounted or linked into them.
public final class OwnFolders {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

  private OwnFolders() {}

  /// Empties a folder, and removes it too unless it is a link or a disk that the user put there.
  public static void delete(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    Path real = folder.toRealPath();
    List<Path> mounts = mounts().stream().filter(mount -> mount.startsWith(real)).toList();
    Optional<Path> inner = mounts.stream().filter(mount -> !mount.equals(real)).findFirst();
    if (inner.isPresent()) {
      throw new Problem(
          "still-mounted",
          inner.get() + " is still mounted, and deleting " + folder + " would delete what is on it",
          "Unmount it, then try again.");
    }
    List<Path> entries;
    try (Stream<Path> listing = Files.list(real)) {
      // The record goes last, so that a reset that is cut short still knows what it was deleting.
      entries =
          listing
              .filter(entry -> mounts.isEmpty() || !entry.endsWith("lost+found"))
              .sorted(Comparator.comparing(entry -> entry.endsWith(MachineFiles.RECORD)))
              .toList();
    }
    for (Path entry : entries) {
      SafeFiles.deleteTree(entry);
    }
    if (mounts.isEmpty() && !Files.isSymbolicLink(folder)) {
      Files.delete(folder);
    }
  }

  private static List<Path> mounts() throws IOException {
    return new String(Files.readAllBytes(Path.of("/proc/self/mounts")), UTF_8)
        .lines()
        .map(
            line ->
                ESCAPE
                    .matcher(line.split(" ", -1)[1])
                    .replaceAll(
                        code ->
                            Matcher.quoteReplacement(
                                Character.toString(Integer.parseInt(code.group(1), 8)))))
        .map(Path::of)
        .toList();
  }
}
