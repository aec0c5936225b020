package kemudi.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.machine.Machine;
import kemudi.model.control.Next;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.store.Dump;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A server's scheduled snapshots. The newest file is the only memory of the schedule, so a restart
/// neither skips nor repeats one.
record SnapshotFolder(Machine machine, Supplier<Dump> store, Timers timers) {
  static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final Logger LOG = LoggerFactory.getLogger(SnapshotFolder.class);
  private static final String SUFFIX = ".tar.gz";

  /// Saves one if it is time and something has changed, prunes, and says when to look again.
  Next saveIfDue(Settings wanted) throws IOException {
    Duration every = wanted.get(Setting.SNAPSHOT_EVERY);
    if (every.isZero()) {
      return Next.DONE;
    }
    String chosen = wanted.get(Setting.SNAPSHOT_FOLDER);
    Path folder =
        Restore.privateFolder(chosen.isEmpty() ? usualPlace(machine.layout()) : Path.of(chosen));
    Snapshot now = Snapshot.take(machine, store, timers.instant());
    // Servers may share a folder, and a new cluster must not prune the snapshots of an old one.
    String prefix = "kemudi-" + now.clusterId() + "-" + machine.name() + "-";
    List<Path> saved = saved(folder, prefix);
    Optional<Snapshot> last = saved.stream().findFirst().flatMap(SnapshotFolder::readIfWhole);
    Duration age = last.map(each -> Duration.between(each.taken(), now.taken())).orElse(every);
    if (!age.isNegative() && age.compareTo(every) < 0) {
      prune(saved, wanted);
      return Next.after(every.minus(age));
    }
    if (!last.map(Snapshot::fingerprint).equals(Optional.of(now.fingerprint()))) {
      Path file = folder.resolve(prefix + STAMP.format(now.taken()) + SUFFIX);
      BackupWriter.write(file, now);
      LOG.info("saved the snapshot {}", file);
      saved = Stream.concat(Stream.of(file), saved.stream()).distinct().toList();
    }
    prune(saved, wanted);
    return Next.after(every);
  }

  static Path usualPlace(Layout layout) {
    return layout.data().resolve("snapshots");
  }

  private static List<Path> saved(Path folder, String prefix) throws IOException {
    return newestFirst(
        folder, Pattern.compile(Pattern.quote(prefix) + "\\d{8}T\\d{6}Z" + Pattern.quote(SUFFIX)));
  }

  /// The files of a name whose first varying part is a [#STAMP].
  static List<Path> newestFirst(Path folder, Pattern name) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> name.matcher(String.valueOf(file.getFileName())).matches())
          .sorted(Comparator.reverseOrder())
          .toList();
    }
  }

  private static Optional<Snapshot> readIfWhole(Path file) {
    try {
      return Optional.of(BackupReader.snapshot(file));
    } catch (IOException | Problem e) {
      LOG.warn("the newest snapshot cannot be read: {}", e.getMessage());
      return Optional.empty();
    }
  }

  private static void prune(List<Path> newestFirst, Settings wanted) throws IOException {
    int keep = wanted.get(Setting.SNAPSHOT_KEEP);
    for (int i = keep; keep > 0 && i < newestFirst.size(); i++) {
      Files.deleteIfExists(newestFirst.get(i));
    }
  }
}
