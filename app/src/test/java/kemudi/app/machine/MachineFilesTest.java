package kemudi.app.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.node.context.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineFilesTest {
  @TempDir Path folder;

  private MachineFiles files() {
    return new MachineFiles(Layout.under(folder));
  }

  private Machine plan(String dataFolder) {
    Config config =
        ConfigFile.fromJson(
            YamlReader.readObject(
                "{labels: {a: b}, taints: ['c:NoSchedule'], reserved: {memory: 1Gi}}"));
    return files()
        .plan(
            new Request(
                false,
                Optional.of("box"),
                IpAddress.tryParse("192.0.2.1"),
                Optional.ofNullable(dataFolder).map(folder::resolve),
                config));
  }

  @Test
  void remembersAMachineAndItsDataFolder() throws IOException {
    Machine machine = plan("disk");
    assertThat(folder).isEmptyDirectory();
    assertThat(files().mayHaveRunPods()).isFalse();
    assertThat(files().save(machine)).isTrue();
    assertThat(files().find()).contains(machine);
    assertThat(files().mayHaveRunPods()).isTrue();
    assertThat(files().save(plan(null))).isFalse();
    assertThatThrownBy(() -> plan("other")).hasMessageContaining("data folder");
  }

  @Test
  void theStoreIsChosenOnceAndEtcdNeedsItsPackage() throws IOException {
    Request request =
        new Request(true, Optional.of("box"), Optional.empty(), Optional.empty(), Config.NONE);
    files().save(files().plan(request, Optional.of(StoreKind.ETCD)));

    assertThat(Preflight.needs(files().plan(request)).tools())
        .map(Needs.Tool::debianPackage)
        .contains("etcd-server");
    assertThatThrownBy(() -> files().plan(request, Optional.of(StoreKind.SQLITE)))
        .hasMessageContaining("store has been etcd");
  }

  @Test
  void deletesOnlyItsOwnFolderAndFollowsNoLink() throws IOException {
    Path theirs =
        Files.writeString(Files.createDirectories(folder.resolve("disk")).resolve("photo"), "mine");
    files().save(plan("disk"));
    Files.createSymbolicLink(files().layout().data().resolve("link"), theirs.getParent());
    OwnFolders.delete(files().layout().data());
    assertThat(theirs.getParent().toFile().list()).containsExactly("photo");
    assertThatThrownBy(() -> plan(null))
        .as("no new cluster where the disk is merely away")
        .hasMessageContaining("no longer in");
  }

  @Test
  void takesNoDataFolderThatItMustNotDeleteOrWouldLose() throws IOException {
    Files.createDirectories(folder.resolve("disk/kemudi-data/photos"));
    assertThatThrownBy(() -> plan("disk")).hasMessageContaining("not kemudi's");
    assertThatThrownBy(() -> plan("run/data")).hasMessageContaining("that kemudi empties");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"{\"format\": 2}|newer release", "{\"format\": 1}|damaged", "{|damaged"})
  void refusesARecordThatItCannotRead(String text, String why) throws IOException {
    files().save(plan(null));
    Files.writeString(files().layout().data().resolve(MachineFiles.RECORD), text);
    assertThatThrownBy(files()::find).isInstanceOf(Problem.class).hasMessageContaining(why);
  }
}
