package kemudi.app.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import kemudi.app.machine.Machine;
import kemudi.app.machine.StoreKind;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BackupFileTest {
  private static final Snapshot SNAPSHOT =
      Samples.snapshot(Map.of("roles/a/ré: le\n" + "x".repeat(300), "{metadata: {name: odd}}"));

  @TempDir Path folder;

  private Path file() {
    return folder.resolve("backup");
  }

  private Path data() {
    return folder.resolve("data");
  }

  private Restore restore() throws IOException {
    return new Restore(new BackupReader(file(), () -> "secret"));
  }

  private void assertRefused(String... codes) {
    assertThatThrownBy(this::restore)
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.code()).isIn(List.of(codes)));
  }

  private void rewrite(String from, String to) throws IOException {
    String tar;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file()))) {
      tar = new String(in.readAllBytes(), ISO_8859_1);
    }
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file()))) {
      out.write(tar.replace(from, to).getBytes(ISO_8859_1));
    }
  }

  @Test
  void allComesBackButGarbageAndUploads() throws IOException {
    Path old = folder.resolve("old");
    String layer = "layer".repeat(50_000);
    Map<String, String> images =
        Map.of(
            "format", "1\n",
            "content/sha256:1", layer,
            "repositories/a+b/namespace", "a",
            "repositories/a+b/blobs/sha256:1", "",
            "repositories/a+b/blobs/sha256:lost", "",
            "repositories/a+b/tags/v1", "sha256:1\n");
    for (Map.Entry<String, String> each : images.entrySet()) {
      SafeFiles.write(old.resolve("registry/" + each.getKey()), each.getValue());
    }
    SafeFiles.write(old.resolve("registry/content/sha256:garbage"), "");
    SafeFiles.write(old.resolve("registry/uploads/1"), "");
    FileTime pushed = FileTime.from(Samples.TAKEN.plusMillis(12));
    Files.setLastModifiedTime(old.resolve("registry/repositories/a+b/tags/v1"), pushed);

    BackupWriter.write(file(), SNAPSHOT, Optional.of(old), Optional.empty());
    assertThat(restore().into(data(), Samples.TAKEN)).isEmpty();

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
        .isEqualTo("rw-------");
    assertThat(restore().snapshot()).usingRecursiveComparison().isEqualTo(SNAPSHOT);
    assertThat(data().resolve("pki/ca.pem")).hasContent("key");
    images.forEach((path, text) -> assertThat(data().resolve("registry/" + path)).hasContent(text));
    assertThat(Files.getLastModifiedTime(data().resolve("registry/repositories/a+b/tags/v1")))
        .isEqualTo(pushed);
    assertThat(data().resolve("registry/content").toFile().list()).containsExactly("sha256:1");
    assertThat(data().toFile().list()).containsExactlyInAnyOrder("pki", "registry", "restored");
  }

  @Test
  void everyCutAndEveryHarmfulChangeIsRefused() throws IOException {
    BackupWriter.write(file(), SNAPSHOT);
    byte[] whole = Files.readAllBytes(file());
    for (int i = 0; i < whole.length; i++) {
      Files.write(file(), Arrays.copyOf(whole, i));
      assertRefused("backup-damaged", "backup-foreign");
      byte[] changed = whole.clone();
      changed[i] ^= 0x10;
      Files.write(file(), changed);
      try { // some bits, such as those of gzip's own date, mean nothing
        assertThat(restore().snapshot()).usingRecursiveComparison().isEqualTo(SNAPSHOT);
      } catch (Problem e) {
        assertThat(e.code()).startsWith("backup-");
      }
    }
  }

  @Test
  void aForeignFileIsNamedAsThat() throws IOException {
    Files.writeString(file(), "some notes\n".repeat(100));
    assertRefused("backup-foreign");
    BackupWriter.write(file(), SNAPSHOT);
    rewrite("kemudi-backup.json", "others-backup.json");
    assertRefused("backup-foreign");
  }

  @Test
  void aNewerFileIsRefused() throws IOException {
    BackupWriter.write(file(), SNAPSHOT);
    rewrite("\"format\":1", "\"format\":2");
    assertRefused("backup-too-new");
  }

  @Test
  void noFileLandsOutsideTheDataFolder() throws IOException {
    Snapshot snapshot = Samples.snapshot(Map.of());
    snapshot.keys().put("../../outside", new byte[1]);
    BackupWriter.write(file(), snapshot);
    assertRefused("backup-damaged");
  }

  @Test
  void aFailedBackupLeavesTheOlderOne() throws IOException {
    Files.writeString(file(), "older");
    Files.createDirectories(data().resolve("registry/format")); // which cannot be read
    assertThatThrownBy(
            () -> BackupWriter.write(file(), SNAPSHOT, Optional.of(data()), Optional.empty()))
        .isInstanceOf(IOException.class);
    assertThat(file()).hasContent("older");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("backup", "data");
  }

  @Test
  void aSnapshotSetsTheStoreAsideAndLeavesImagesAndVolumes() throws IOException {
    for (String path : List.of("store/objects.db", "pki/ca.pem", "registry/format", "volumes/a")) {
      SafeFiles.write(data().resolve(path), "before");
    }
    BackupWriter.write(file(), SNAPSHOT);
    Path aside = restore().into(data(), Samples.TAKEN).orElseThrow();
    assertThat(aside.resolve("store/objects.db")).hasContent("before");
    assertThat(aside.resolve("pki/ca.pem")).hasContent("before");
    assertThat(data().resolve("registry/format")).hasContent("before");
    assertThat(data().resolve("volumes/a")).hasContent("before");
  }

  @ParameterizedTest
  @EnumSource(StoreKind.class)
  void keysWithoutAStoreAreRefusedUnlessTheFirstStartWasCutShort(StoreKind kind)
      throws IOException {
    Machine machine = Samples.machine(folder).withStore(kind);
    StoreOrigin.establish(machine);
    SafeFiles.write(data().resolve("pki/ca.pem"), "key");
    StoreOrigin.establish(machine).started();
    SafeFiles.write(data().resolve("store/objects.db"), "");
    assertThatThrownBy(() -> StoreOrigin.establish(machine))
        .hasMessageContaining("kemudi restore --replace");
  }

  @Test
  void aRestoreIsRepeatedUntilItHasSucceededOnce() throws IOException {
    BackupWriter.write(file(), SNAPSHOT);
    restore().into(data(), Samples.TAKEN);
    SafeFiles.write(data().resolve("store/objects.db"), "half filled");
    StoreOrigin origin = StoreOrigin.establish(Samples.machine(folder));
    assertThat(data().resolve("store")).doesNotExist();

    List<Long> filled = new ArrayList<>();
    origin.fill(dump -> filled.add(dump.revision()));
    origin.fill(dump -> filled.add(dump.revision()));
    assertThat(filled).containsExactly(7L);
  }
}
