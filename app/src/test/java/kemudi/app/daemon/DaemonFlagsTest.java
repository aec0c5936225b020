package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.app.machine.Role;
import kemudi.model.host.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DaemonFlagsTest {
  private static final List<String> COMMAND =
      List.of("java", "-Xmn16m", "-XX:AOTCache=/a b/command.aot", "-jar", "/a b/kemudi.jar");

  @Test
  void aServerGetsTheWholeCache() {
    assertThat(DaemonFlags.of(Role.SERVER_WITHOUT_NODE).in(COMMAND))
        .containsExactly(
            "java",
            "-Xmn16m",
            "-XX:AOTCache=/a b/kemudi.aot",
            "-XX:C1MaxInlineSize=55",
            "-XX:C1InlineStackLimit=20",
            "-jar",
            "/a b/kemudi.jar");
  }

  @Test
  void aWorkerGetsItsOwnCacheAndASmallerHeap() {
    assertThat(DaemonFlags.of(Role.WORKER).in(COMMAND))
        .containsExactly(
            "java",
            "-Xmn16m",
            "-XX:AOTCache=/a b/worker.aot",
            "-Xms20m",
            "-Xmn6m",
            "-jar",
            "/a b/kemudi.jar");
  }

  @Test
  void theLauncherGivesAServiceTheSameFlags(@TempDir Path build) throws IOException {
    Files.createFile(build.resolve("worker.aot"));
    Files.createSymbolicLink(
        Files.createDirectories(build.resolve("jdk/bin")).resolve("java"), Path.of("/bin/echo"));
    String command =
        Program.of(
                "env",
                "KEMUDI_DAEMON=" + DaemonFlags.WORKER.forLauncher(),
                "bash",
                "-c",
                "source ../scripts/jvm.sh && run_build \"$0\" service",
                build.toString())
            .output();
    assertThat(command.strip())
        .endsWith(
            " -Xms20m -Xmn6m -XX:AOTCache="
                + build
                + "/worker.aot -jar "
                + build
                + "/kemudi.jar service");
  }

  @Test
  void aBuildWithoutCachesIsGivenNone() {
    List<String> plain = List.of("java", "-jar", "/a/kemudi.jar");
    assertThat(DaemonFlags.of(Role.SERVER).in(plain))
        .startsWith("java")
        .endsWith("-jar", "/a/kemudi.jar")
        .noneMatch(word -> word.contains("AOTCache"));
  }
}
