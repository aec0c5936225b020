package kemudi.node.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.http.Exposition;
import kemudi.node.kernel.GroupReader;
import kemudi.node.kernel.GroupUsage;
import kemudi.node.kernel.GroupUsage.Cpu;
import kemudi.node.kernel.GroupUsage.Io;
import kemudi.node.kernel.GroupUsage.Memory;
import kemudi.node.usage.CpuHistory.Rate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageTest {
  private static final GroupUsage EXPECTED =
      new GroupUsage(
          "/g",
          new Cpu(3_000_000_000L, 2_000_000_000L, 1_000_000_000L, 40, 4, 5000, 50_000, 100_000),
          new Memory(9000, 1000, 6000, 2000, 7, 80, 8, 1, 0),
          3,
          List.of(new Io("/dev/sda", 2, 8192, 1, 512)));

  @TempDir Path root;

  /// Takes each file's path and text in turn.
  private void write(String... files) throws IOException {
    for (int i = 0; i < files.length; i += 2) {
      Files.createDirectories(root.resolve(files[i]).getParent());
      Files.writeString(root.resolve(files[i]), files[i + 1] + "\n");
    }
  }

  private GroupReader reader(boolean unified) throws IOException {
    Files.createSymbolicLink(
        Files.createDirectories(root.resolve("sys/dev/block")).resolve("8:0"),
        Path.of("../../devices/block/sda"));
    return new GroupReader(root, unified, name -> Optional.of(root.resolve(unified ? "v2" : name)));
  }

  @Test
  void readsVersion1() throws IOException {
    write(
        "cpuacct/g/cpuacct.usage", "3000000000", "cpuacct/g/cpuacct.stat", "user 200\nsystem 100");
    write("cpu/g/cpu.stat", "nr_periods 40\nnr_throttled 4\nthrottled_time 5000");
    write("cpu/g/cpu.cfs_quota_us", "50000", "cpu/g/cpu.cfs_period_us", "100000");
    write("memory/g/memory.usage_in_bytes", "9000", "memory/g/memory.oom_control", "oom_kill 1");
    write("memory/g/memory.limit_in_bytes", "9223372036854771712", "pids/g/pids.current", "3");
    write(
        "memory/g/memory.stat",
        "rss 1\ntotal_inactive_file 1000\ntotal_rss 6000\ntotal_cache 2000\ntotal_swap 7\n"
            + "total_pgfault 80\ntotal_pgmajfault 8");
    write("blkio/g/blkio.throttle.io_serviced_recursive", "8:0 Read 2\n8:0 Write 1\nTotal 3");
    write("blkio/g/blkio.throttle.io_service_bytes_recursive", "8:0 Read 8192\n8:0 Write 512");
    GroupReader reader = reader(false);
    assertThat(reader.read("/g")).contains(EXPECTED);
    assertThat(reader.read("/gone")).isEmpty();
  }

  @Test
  void readsVersion2() throws IOException {
    write(
        "v2/g/cpu.stat",
        "usage_usec 3000000\nuser_usec 2000000\nsystem_usec 1000000\n"
            + "nr_periods 40\nnr_throttled 4\nthrottled_usec 5");
    write("v2/g/cpu.max", "50000 100000", "v2/g/memory.max", "max", "v2/g/pids.current", "3");
    write("v2/g/memory.current", "9000", "v2/g/memory.swap.current", "7");
    write("v2/g/memory.stat", "anon 6000\nfile 2000\ninactive_file 1000\npgfault 80\npgmajfault 8");
    write("v2/g/memory.events", "oom 2\noom_kill 1");
    write("v2/g/io.stat", "8:0 rbytes=8192 wbytes=512 rios=2 wios=1 dbytes=0 dios=0");
    assertThat(reader(true).read("/g")).contains(EXPECTED);
  }

  @Test
  void theRootOfVersion2HasTheMachinesMemory() throws IOException {
    write("v2/cpu.stat", "usage_usec 1");
    write("proc/meminfo", "Buffers: 1 kB\nCached:   9 kB\nInactive(file): 4 kB\nAnonPages: 20 kB");
    assertThat(reader(true).read("/").orElseThrow().memory().workingSet()).isEqualTo(26 << 10);
  }

  @Test
  void leavesOutLoopbackAndThePodsLinks() throws IOException {
    write(
        "net/dev",
        """
        Inter-|   Receive                                                |  Transmit
         face |bytes    packets errs drop fifo frame compressed multicast|bytes    packets
            lo: 9 9 0 0 0 0 0 0 9 9 0 0 0 0 0 0
          eth0: 1 2 3 4 0 0 0 0 5 6 7 8 0 0 0 0
        veth1a: 9 9 0 0 0 0 0 0 9 9 0 0 0 0 0 0""");
    assertThat(Traffic.seenBy(root))
        .containsExactly(
            new Traffic("eth0", new Traffic.Flow(1, 2, 3, 4), new Traffic.Flow(5, 6, 7, 8)));
  }

  private static GroupUsage used(String id, long seconds) {
    Cpu cpu = new Cpu(seconds * 1_000_000_000, 0, 0, 0, 0, 0, 0, 0);
    return new GroupUsage(id, cpu, EXPECTED.memory(), 0, List.of());
  }

  @Test
  void aRateIsOverTheLastTenSecondsOrWhatThereIs() {
    CpuHistory history = new CpuHistory();
    history.add(Duration.ZERO, Stream.of(used("/a", 0)));
    assertThat(history.rates(Duration.ofMillis(900))).as("too soon").isEmpty();
    assertThat(history.rates(Duration.ofSeconds(2)).orElseThrow().of(used("/a", 1), Duration.ZERO))
        .isEqualTo(new Rate(500_000_000, Duration.ofSeconds(2)));

    history.add(Duration.ofSeconds(5), Stream.of(used("/a", 1)));
    history.add(Duration.ofSeconds(12), Stream.of(used("/a", 2)));
    CpuHistory.Rates rates = history.rates(Duration.ofSeconds(15)).orElseThrow();
    assertThat(rates.of(used("/a", 21), Duration.ofHours(1)))
        .isEqualTo(new Rate(2_000_000_000, Duration.ofSeconds(10)));
    assertThat(rates.of(used("/new", 1), Duration.ofSeconds(4)))
        .isEqualTo(new Rate(250_000_000, Duration.ofSeconds(4)));
    assertThat(history.rates(Duration.ofMinutes(5))).as("too long ago").isEmpty();
  }

  @Test
  void aPageGroupsItsSeriesAndEscapesTheirLabels() {
    Exposition page = new Exposition(Instant.ofEpochMilli(7));
    page.unlabelled().with("image", "a\"b\\\n").addSeconds("x_total", 1_500_000_000);
    page.unlabelled().add("y", 2);
    page.unlabelled().addSeconds("x_total", 0);
    assertThat(page.text())
        .isEqualTo(
            """
            # TYPE x_total counter
            x_total{image="a\\"b\\\\\\n"} 1.5 7
            x_total 0 7
            # TYPE y gauge
            y 2 7
            """);
  }
}
