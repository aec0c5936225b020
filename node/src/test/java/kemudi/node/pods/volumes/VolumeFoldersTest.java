package kemudi.node.pods.volumes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kemudi.model.storage.FolderOrder;
import kemudi.model.storage.FolderOrder.Stage;
import kemudi.node.runtime.FakeMounts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeFoldersTest {
  private static final String VOLUME = "pvc-0a1b2c3d-0000-4000-8000-000000000000";

  @TempDir Path home;

  private FolderOrder carryOut(Stage stage, String path) {
    return VolumeFolders.carryOut(new FolderOrder(VOLUME, stage, path, ""), home, new FakeMounts());
  }

  @Test
  void deletesOnlyTheFolderThatItMade() throws IOException {
    Path other =
        Files.writeString(Files.createDirectory(home.resolve("photos")).resolve("one"), "x");
    Path folder = Path.of(carryOut(Stage.MAKE, VOLUME + "_default_data").path());
    Files.createSymbolicLink(folder.resolve("link"), other.getParent());
    assertThat(carryOut(Stage.MAKE, folder.toString()).stage()).isEqualTo(Stage.MADE);
    assertThat(carryOut(Stage.DELETE, folder + "/../photos").error())
        .contains("not a folder that was made for this volume");
    assertThat(carryOut(Stage.DELETE, folder.toString()).stage()).isEqualTo(Stage.DELETED);
    assertThat(folder).doesNotExist();
    assertThat(other).exists();
  }

  @Test
  void opensAVolumeToItsGroupWithoutFollowingLinks() throws IOException {
    Path volume = Files.createDirectory(home.resolve("volume"));
    Path inside = Files.setAttribute(Files.createFile(volume.resolve("file")), "unix:mode", 0600);
    Path outside = Files.setAttribute(Files.createFile(home.resolve("file")), "unix:mode", 0600);
    Files.createSymbolicLink(volume.resolve("link"), outside);
    new GroupOwnership((int) Files.getAttribute(volume, "unix:gid")).apply(volume, true);
    assertThat((int) Files.getAttribute(volume, "unix:mode") & 02770).isEqualTo(02770);
    assertThat((int) Files.getAttribute(inside, "unix:mode") & 0777).isEqualTo(0660);
    assertThat((int) Files.getAttribute(outside, "unix:mode") & 0777).isEqualTo(0600);
  }
}
