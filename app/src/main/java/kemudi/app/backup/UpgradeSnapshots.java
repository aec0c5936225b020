package kemudi.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;

/// The snapshots by which an upgrade can be undone. Their names keep the schedule from pruning
/// them. None is ever read here, since its format may be that of another release.
///
/// A stopped server has no daemon to write one, so it leaves one as it stops. That becomes an
/// upgrade's if another build is the next to start.
public record UpgradeSnapshots(Layout layout) {
  private static final Pattern BEFORE_UPGRADE = Pattern.compile("before-upgrade-.*");
  private static final Pattern AT_STOP = Pattern.compile("at-stop-(\\w+)-(\\w+)\\.tar\\.gz");
  private static final int KEPT = 3;

  public Path folder() {
    return SnapshotFolder.usualPlace(layout);
  }

  /// Moves one from where a daemon left it to the disk, prunes, and returns its place.
  public Path keep(Path handed, Instant now) throws IOException {
    Path file = beforeUpgrade(SnapshotFolder.STAMP.format(now));
    move(handed, file);
    prune(BEFORE_UPGRADE, KEPT, file);
    return file;
  }

  /// The same for a daemon that is about to stop. `build` is any text that tells builds apart.
  public void keepAtStop(Path handed, String build, Instant now) throws IOException {
    noteStartOf(build); // systemd starts a daemon without `up`
    Path file =
        folder()
            .resolve("at-stop-" + SnapshotFolder.STAMP.format(now) + "-" + mark(build) + ".tar.gz");
    move(handed, file);
    prune(AT_STOP, 1, file);
  }

  /// If another build left one as it stopped, makes that an upgrade's and returns its place.
  public Optional<Path> noteStartOf(String build) throws IOException {
    Optional<Path> kept = Optional.empty();
    for (Path left : named(AT_STOP).reversed()) {
      Matcher name = AT_STOP.matcher(String.valueOf(left.getFileName()));
      if (name.matches() && !name.group(2).equals(mark(build))) {
        Path file = Files.move(left, beforeUpgrade(name.group(1)), StandardCopyOption.ATOMIC_MOVE);
        prune(BEFORE_UPGRADE, KEPT, file);
        kept = Optional.of(file);
      }
    }
    return kept;
  }

  /// Once the server runs again, the one from its stop is out of date.
  public void forgetStop() throws IOException {
    for (Path left : named(AT_STOP)) {
      Files.delete(left);
    }
  }

  private Path beforeUpgrade(String time) {
    return folder().resolve("before-upgrade-" + time + ".tar.gz");
  }

  private static String mark(String build) {
    return UUID.nameUUIDFromBytes(build.getBytes(UTF_8)).toString().substring(0, 8);
  }

  private void move(Path handed, Path file) throws IOException {
    try {
      Restore.privateFolder(folder());
      SafeFiles.write(file, Files.readAllBytes(handed), "rw-------");
    } finally {
      Files.deleteIfExists(handed);
    }
  }

  /// Leaves `kept` of those so named, and `file` among them even if the clock was set back.
  private void prune(Pattern name, int kept, Path file) throws IOException {
    List<Path> older =
        named(name).stream().filter(each -> !each.equals(file)).skip(kept - 1).toList();
    for (Path each : older) {
      Files.delete(each);
    }
  }

  /// The newest first.
  private List<Path> named(Pattern name) throws IOException {
    return Files.isDirectory(folder()) ? SnapshotFolder.newestFirst(folder(), name) : List.of();
  }
}
