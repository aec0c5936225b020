package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.node.pods.plan.Reclaim;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnitFilesTest {
  @TempDir Path root;

  private Path unit() {
    return root.resolve("etc/systemd/system/kemudi.service");
  }

  private static void put(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  @Test
  void aCheckoutsUnitRunsItsBuildWhateverItsPathAndLeavesNothing() throws IOException {
    UnitFiles files = new UnitFiles(root);
    files.write(List.of("/my 100% \"$x\"/java", "-jar", "/a\\b/kemudi.jar"), DaemonFlags.SERVER);
    assertThat(Files.readAllLines(unit()))
        .contains(
            "ExecStart=:/usr/bin/env \"/my 100%% \\\"$x\\\"/java\" \"-XX:C1MaxInlineSize=55\" \"-XX:C1InlineStackLimit=20\" \"-jar\" \"/a\\\\b/kemudi.jar\" \"service\"",
            "KillMode=process");
    assertThat(files.areForeign()).isFalse();
    files.delete();
    assertThat(unit().getParent()).isEmptyDirectory();
  }

  @Test
  void thePackageTakesOverFromACheckout() throws IOException {
    put(root.resolve("usr/lib/systemd/system/kemudi.service"), "");
    UnitFiles files = new UnitFiles(root);
    files.write(List.of("java", "-jar", "/home/kemudi.jar"), DaemonFlags.SERVER);
    assertThat(unit()).exists();
    files.write(
        List.of("java", "-jar", root + "/usr/lib/kemudi/build-1/kemudi.jar"), DaemonFlags.SERVER);
    assertThat(unit()).doesNotExist();
    assertThat(files.exist()).isTrue();
  }

  @Test
  void thePackagesUnitIsToldAWorkersFlags() throws IOException {
    put(root.resolve("usr/lib/systemd/system/kemudi.service"), "");
    UnitFiles files = new UnitFiles(root);
    files.write(
        List.of("java", "-jar", root + "/usr/lib/kemudi/build-1/kemudi.jar"), DaemonFlags.WORKER);
    assertThat(Files.readAllLines(unit().resolveSibling("kemudi.service.d/10-role.conf")))
        .endsWith("[Service]", "Environment=\"KEMUDI_DAEMON=worker.aot -Xms20m -Xmn6m\"");
    files.delete();
    assertThat(unit().getParent()).isEmptyDirectory();
  }

  @Test
  void aUnitThatSomeoneElseWroteOrMaskedIsTheirs() throws IOException {
    put(unit(), "[Service]\nExecStart=/opt/kemudi up --foreground\n");
    assertThat(new UnitFiles(root).areForeign()).isTrue();
    Files.delete(unit());
    Files.createSymbolicLink(unit(), Path.of("/dev/null"));
    assertThat(new UnitFiles(root).areForeign()).isTrue();
  }

  @Test
  void systemdWaitsForBothWavesOfAShutdown() throws IOException {
    new UnitFiles(root).write(List.of("java", "-jar", "kemudi.jar"), DaemonFlags.SERVER);
    assertThat(Files.readAllLines(unit()))
        .contains("TimeoutStopSec=" + (2 * Reclaim.SHUTDOWN_GRACE.toMinutes() + 1) + "min");
  }
}
