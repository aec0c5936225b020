package kemudi.app.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import kemudi.model.host.Layout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpgradeSnapshotsTest {
  @Test
  void theLastThreeAreKeptAndNoOtherFileIsTouched(@TempDir Path root) throws IOException {
    Layout layout = Layout.under(root);
    Path folder = Files.createDirectories(layout.data().resolve("snapshots"));
    Files.writeString(folder.resolve("a-scheduled-one.tar.gz"), "");
    for (int second = 0; second < 5; second++) {
      Path handed = Files.writeString(root.resolve("handed"), "of " + second);
      assertThat(new UpgradeSnapshots(layout).keep(handed, Instant.ofEpochSecond(second)))
          .hasContent("of " + second);
      assertThat(handed).doesNotExist();
    }
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder(
            "a-scheduled-one.tar.gz",
            "before-upgrade-19700101T000002Z.tar.gz",
            "before-upgrade-19700101T000003Z.tar.gz",
            "before-upgrade-19700101T000004Z.tar.gz");
  }
}
