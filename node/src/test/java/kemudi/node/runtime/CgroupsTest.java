package kemudi.node.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.model.lifecycle.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CgroupsTest {
  private static final PodGroups.Group GROUP = new PodGroups.Group("a-b", "Burstable");
  private static final PodGroups.Limits LIMITS = new PodGroups.Limits(1024, 50_000, 1 << 20);

  @TempDir Path top;

  private Cgroups mounted(String table) {
    return new Cgroups(MountTable.parse(table.replace("TOP", top.toString())), false);
  }

  @Test
  void limitsOnVersion1() throws IOException {
    Path cpu = Files.createDirectories(top.resolve("cpu,cpuacct/kemudi/burstable/poda-b"));
    Path memory = Files.createDirectories(top.resolve("memory/kemudi/burstable/poda-b"));
    Cgroups cgroups =
        mounted(
            """
        cgroup2 TOP/unified cgroup2 rw 0 0
        cgroup TOP/cpu,cpuacct cgroup rw,cpu,cpuacct 0 0
        cgroup TOP/memory cgroup rw,memory 0 0
        """);
    cgroups.limit(GROUP, LIMITS);
    assertThat(cgroups.isUnified()).isFalse();
    assertThat(cpu.resolve("cpu.shares")).hasContent("1024");
    assertThat(cpu.resolve("cpu.cfs_quota_us")).hasContent("50000");
    assertThat(memory.resolve("memory.limit_in_bytes")).hasContent("1048576");
  }

  @Test
  void limitsOnVersion2() throws IOException {
    Path group = Files.createDirectories(top.resolve("kemudi/burstable/poda-b"));
    mounted("cgroup2 TOP cgroup2 rw 0 0").limit(GROUP, LIMITS);
    assertThat(group.resolve("cpu.weight")).hasContent("39");
    assertThat(group.resolve("cpu.max")).hasContent("50000");
    assertThat(group.resolve("memory.max")).hasContent("1048576");
  }

  @Test
  void readsUseOnVersion2UnderSystemd() throws IOException {
    Cgroups cgroups = new Cgroups(MountTable.parse("cgroup2 " + top + " cgroup2 rw 0 0"), true);
    Path pod = top.resolve(cgroups.parent(GROUP).substring(1));
    Path container = Files.createDirectories(pod.resolve("cri-containerd-abc.scope"));
    Files.writeString(pod.resolve("memory.current"), "900\n");
    Files.writeString(pod.resolve("memory.stat"), "active_file 1\ninactive_file 200\n");
    Files.writeString(pod.resolve("pids.current"), "7\n");
    Files.writeString(container.resolve("memory.current"), "500\n");
    assertThat(
            List.of(
                cgroups.workingSet(GROUP), cgroups.workingSet(GROUP, "abc"), cgroups.tasks(GROUP)))
        .containsExactly(700L, 500L, 7L);
  }

  @Test
  void removesOnlyThePodsOwnGroup() throws IOException {
    Files.createDirectories(top.resolve("kemudi/burstable/poda-b/container"));
    Path other = Files.createDirectories(top.resolve("kemudi/burstable/podc"));
    mounted("cgroup2 TOP cgroup2 rw 0 0").remove("a-b");
    assertThat(top.resolve("kemudi/burstable/poda-b")).doesNotExist();
    assertThat(other).exists();
  }

  @Test
  void namesSlicesForSystemd() {
    assertThat(new Cgroups(new MountTable(List.of()), true).parent(GROUP))
        .isEqualTo("/kemudi.slice/kemudi-burstable.slice/kemudi-burstable-poda_b.slice");
  }

  @Test
  void namesAMissingMemoryController() throws IOException {
    Files.writeString(top.resolve("cgroup.controllers"), "cpuset cpu io pids\n");
    assertThatThrownBy(mounted("cgroup2 TOP cgroup2 rw 0 0")::check)
        .isInstanceOf(Problem.class)
        .hasMessageContaining("cgroup_enable=memory");
  }

  @Test
  void findsMountsThroughLinksAndEscapes() throws IOException {
    Path real = Files.createDirectory(top.resolve("my disk"));
    Path link = Files.createSymbolicLink(top.resolve("data"), real);
    MountTable table =
        MountTable.parse(
            "a / ext4 rw 0 0\nb TOP/my\\040disk overlay rw 0 0\nc TOP/my\\040disk/x tmpfs rw 0 0"
                .replace("TOP", top.toString()));
    assertThat(table.below(link)).containsExactly(real.resolve("x"), real);
    assertThat(table.holding(link.resolve("not/yet")).orElseThrow().type()).isEqualTo("overlay");
  }
}
