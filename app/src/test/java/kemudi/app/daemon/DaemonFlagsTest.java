package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.app.machine.Role;
import org.junit.jupiter.api.Test;

class DaemonFlagsTest {
  private static final List<String> COMMAND =
      List.of("java", "-Xmn16m", "-XX:AOTCache=/a b/command.aot", "-jar", "/a b/kemudi.jar");

  @Test
  void aServerGetsTheWholeCache() {
    assertThat(DaemonFlags.of(Role.SERVER_WITHOUT_NODE).in(COMMAND))
        .containsExactly(
            "java", "-Xmn16m", "-XX:AOTCache=/a b/kemudi.aot", "-jar", "/a b/kemudi.jar");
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
  void aBuildWithoutCachesIsGivenNone() {
    List<String> plain = List.of("java", "-jar", "/a/kemudi.jar");
    assertThat(DaemonFlags.of(Role.SERVER).in(plain)).isEqualTo(plain);
  }
}
