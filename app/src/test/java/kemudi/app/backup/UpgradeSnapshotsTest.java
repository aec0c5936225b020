package kemudi.app.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import kemudi.model.host.Layout;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpgradeSnapshotsTest {
  @TempDir Path root;
  private UpgradeSnapshots snapshots;

  @BeforeEach
  void open() {
    snapshots = new UpgradeSnapshots(Layout.under(root));
  }

  private void stop(String build, int second) throws IOException {
    Path handed = Files.writeString(root.resolve("handed"), build + " at " + second);
    snapshots.keepAtStop(handed, build, Instant.ofEpochSecond(second));
    assertThat(handed).doesNotExist();
  }

  private String[] files() {
    return snapshots.folder().toFile().list();
  }

  @Test
  void theLastThreeAreKeptAndNoOtherFileIsTouched() throws IOException {
    Files.writeString(
        Files.createDirectories(snapshots.folder()).resolve("a-scheduled-one.tar.gz"), "");
    for (int second = 0; second < 5; second++) {
      Path handed = Files.writeString(root.resolve("handed"), "of " + second);
      assertThat(snapshots.keep(handed, Instant.ofEpochSecond(second))).hasContent("of " + second);
      assertThat(handed).doesNotExist();
    }
    assertThat(files())
        .containsExactlyInAnyOrder(
            "a-scheduled-one.tar.gz",
            "before-upgrade-19700101T000002Z.tar.gz",
            "before-upgrade-19700101T000003Z.tar.gz",
            "before-upgrade-19700101T000004Z.tar.gz");
  }

  @Test
  void aFirstStartFindsNoneAndMakesNoFolder() throws IOException {
    assertThat(snapshots.noteStartOf("old")).isEmpty();
    snapshots.forgetStop();
    assertThat(snapshots.folder()).doesNotExist();
  }

  @Test
  void thatOfAStopGoesOnceTheSameBuildRunsAgain() throws IOException {
    stop("old", 1);
    assertThat(snapshots.noteStartOf("old")).isEmpty();
    assertThat(files()).as("while the start may still fail").hasSize(1);
    snapshots.forgetStop();
    assertThat(files()).isEmpty();
  }

  @Test
  void thatOfTheLastStopIsKeptWhenAnotherBuildStarts() throws IOException {
    stop("old", 1);
    stop("old", 2);
    assertThat(snapshots.noteStartOf("new").orElseThrow()).hasContent("old at 2");
    snapshots.forgetStop();
    assertThat(files()).containsExactly("before-upgrade-19700101T000002Z.tar.gz");
  }

  @Test
  void aNewBuildThatABootStartedDoesNotOverwriteTheWayBackAsItStops() throws IOException {
    stop("old", 1);
    stop("new", 2);
    assertThat(snapshots.folder().resolve("before-upgrade-19700101T000001Z.tar.gz"))
        .hasContent("old at 1");
    assertThat(files()).hasSize(2);
  }
}
