package kemudi.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import kemudi.app.machine.FileFailures;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;

/// The snapshots taken just before upgrades. Their names keep the schedule from pruning them.
public record UpgradeSnapshots(Layout layout) {
  private static final String PREFIX = "before-upgrade-";
  private static final int KEPT = 3;

  /// Moves one from where a daemon left it to the disk, prunes, and returns its place. It is not
  /// read, since its format is that of another release.
  public Path keep(Path handed, Instant now) throws IOException {
    Path folder = layout.data().resolve("snapshots");
    Path file = folder.resolve(PREFIX + SnapshotFolder.STAMP.format(now) + ".tar.gz");
    try {
      Restore.privateFolder(folder);
      SafeFiles.write(file, Files.readAllBytes(handed), "rw-------");
    } catch (IOException e) {
      throw new Problem(
          "no-upgrade-snapshot",
          "The old build still runs, because its snapshot cannot be saved in "
              + folder
              + ": "
              + FileFailures.reason(e),
          "Make room and try again. To upgrade without one, run `kemudi stop` first.",
          e);
    } finally {
      Files.deleteIfExists(handed);
    }
    try (Stream<Path> all = Files.list(folder)) {
      List<Path> older =
          all.filter(each -> String.valueOf(each.getFileName()).startsWith(PREFIX))
              .filter(each -> !each.equals(file))
              .sorted(Comparator.reverseOrder())
              .skip(KEPT - 1)
              .toList();
      for (Path each : older) {
        Files.delete(each);
      }
    }
    return file;
  }
}
