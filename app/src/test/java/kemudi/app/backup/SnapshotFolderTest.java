package kemudi.app.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.app.machine.Machine;
import kemudi.model.control.Next;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.settings.Settings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotFolderTest {
  private static final Duration EVERY = Duration.ofHours(1);

  @TempDir Path folder;
  private final ManualTimers timers = new ManualTimers();
  private final Map<String, String> objects = new HashMap<>();
  private Machine machine;
  private Path saved;

  @BeforeEach
  void makeKeys() throws IOException {
    machine = Samples.machine(folder);
    saved = folder.resolve("my disk/snapshots");
    SafeFiles.write(machine.layout().data().resolve("pki/ca.pem"), "key");
  }

  /// As after a restart: nothing is remembered from one look to the next.
  private Next lookAfter(Duration time) throws IOException {
    timers.advance(time);
    return new SnapshotFolder(machine, () -> Samples.dump(objects), timers)
        .saveIfDue(
            new Settings(
                Map.of(
                    "snapshot-every",
                    "1h",
                    "snapshot-keep",
                    "2",
                    "snapshot-folder",
                    saved.toString())));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(saved)) {
      return files.sorted().toList();
    }
  }

  @Test
  void theNewestStayAndOtherFilesAreLeftAlone() throws IOException {
    Path others = saved.resolve("kemudi-00000000-old-20000101T000000Z.tar.gz");
    SafeFiles.write(others, "");
    for (int i = 1; i <= 4; i++) {
      objects.put("things/" + i, "{}");
      lookAfter(EVERY);
    }
    assertThat(files()).hasSize(3).startsWith(others);
    assertThat(BackupReader.snapshot(files().get(1)).dump().objects()).hasSize(3);
    assertThat(BackupReader.snapshot(files().get(2)).dump().objects()).hasSize(4);
  }

  @Test
  void noneIsTakenEarly() throws IOException {
    lookAfter(EVERY);
    objects.put("things/a", "{}");
    assertThat(lookAfter(Duration.ofMinutes(20))).isEqualTo(Next.after(Duration.ofMinutes(40)));
    assertThat(files()).hasSize(1);
  }

  @Test
  void anIdleClusterIsSavedOnce() throws IOException {
    for (int i = 0; i < 3; i++) {
      objects.put("leases.coordination.k8s.io/kube-node-lease/old", "{renewed: " + i + "}");
      objects.put("secrets/default/s", "{nonce: " + i + "}");
      objects.put("events/default/e", "{count: " + i + "}");
      objects.put("nodes/old", "{metadata: {name: old}, status: {heartbeat: " + i + "}}");
      lookAfter(EVERY);
    }
    assertThat(files()).hasSize(1);
    objects.put("nodes/old", "{metadata: {name: old, labels: {disk: ssd}}}");
    lookAfter(EVERY);
    assertThat(files()).hasSize(2);
  }

  @Test
  void aDamagedOneDoesNotCount() throws IOException {
    lookAfter(EVERY);
    Files.writeString(files().getFirst(), "");
    lookAfter(Duration.ofMinutes(1));
    assertThat(BackupReader.snapshot(files().getLast()).server()).isEqualTo("old");
  }
}
