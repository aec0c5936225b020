package kemudi.node.kernel;

import static kemudi.node.kernel.KernelFiles.counters;
import static kemudi.node.kernel.KernelFiles.number;
import static kemudi.node.kernel.KernelFiles.rows;
import static kemudi.node.kernel.KernelFiles.words;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import kemudi.node.kernel.GroupUsage.Cpu;
import kemudi.node.kernel.GroupUsage.Io;
import kemudi.node.kernel.GroupUsage.Memory;

/// Reads control groups of either version.
///
/// @param root `/` on a real machine
/// @param hierarchy where a controller is mounted
public record GroupReader(Path root, boolean unified, Function<String, Optional<Path>> hierarchy) {
  /// The group of the whole machine.
  public static final String TOP = "/";

  /// Some counters are in hundredths of a second, whatever the kernel's clock.
  private static final long TICK_NANOS = 10_000_000;

  /// Version 1 writes "no limit" as a number near the largest.
  private static final long NO_LIMIT = 1L << 62;

  /// Empty if there is no such group, or it went while it was read.
  public Optional<GroupUsage> read(String id) {
    GroupUsage usage =
        new GroupUsage(
            id,
            unified ? unifiedCpu(id) : splitCpu(id),
            memory(id),
            tasks(id),
            unified ? unifiedIo(id) : splitIo(id));
    return Files.isDirectory(file("memory", id, "")) ? Optional.of(usage) : Optional.empty();
  }

  /// All zero if there is no such group.
  public Memory memory(String id) {
    return unified ? unifiedMemory(id) : splitMemory(id);
  }

  public long tasks(String id) {
    return number(file("pids", id, "pids.current"));
  }

  /// The groups directly below one.
  public List<String> children(String id) {
    try (Stream<Path> entries = Files.list(file("memory", id, ""))) {
      return entries.filter(Files::isDirectory).map(each -> id + "/" + each.getFileName()).toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }

  /// The folder under `/proc` of a process in a group.
  public Optional<Path> anyProcess(String id) {
    return words(file("memory", id, "cgroup.procs")).stream()
        .findFirst()
        .map(root.resolve("proc")::resolve);
  }

  private Path file(String controller, String id, String name) {
    return hierarchy
        .apply(controller)
        .orElseGet(() -> root.resolve("sys/fs/cgroup").resolve(controller))
        .resolve(id.substring(1))
        .resolve(name);
  }

  private Cpu splitCpu(String id) {
    ToLongFunction<String> ticks = counters(file("cpuacct", id, "cpuacct.stat"));
    ToLongFunction<String> stat = counters(file("cpu", id, "cpu.stat"));
    return new Cpu(
        number(file("cpuacct", id, "cpuacct.usage")),
        ticks.applyAsLong("user") * TICK_NANOS,
        ticks.applyAsLong("system") * TICK_NANOS,
        stat.applyAsLong("nr_periods"),
        stat.applyAsLong("nr_throttled"),
        stat.applyAsLong("throttled_time"),
        Math.max(0, number(file("cpu", id, "cpu.cfs_quota_us"))),
        number(file("cpu", id, "cpu.cfs_period_us")));
  }

  private Cpu unifiedCpu(String id) {
    ToLongFunction<String> stat = counters(file("cpu", id, "cpu.stat"));
    List<String> limit = words(file("cpu", id, "cpu.max"));
    return new Cpu(
        stat.applyAsLong("usage_usec") * 1000,
        stat.applyAsLong("user_usec") * 1000,
        stat.applyAsLong("system_usec") * 1000,
        stat.applyAsLong("nr_periods"),
        stat.applyAsLong("nr_throttled"),
        stat.applyAsLong("throttled_usec") * 1000,
        number(limit, 0),
        number(limit, 1));
  }

  private Memory splitMemory(String id) {
    ToLongFunction<String> stat = counters(file("memory", id, "memory.stat"));
    long limit = number(file("memory", id, "memory.limit_in_bytes"));
    return new Memory(
        number(file("memory", id, "memory.usage_in_bytes")),
        stat.applyAsLong("total_inactive_file"),
        stat.applyAsLong("total_rss"),
        stat.applyAsLong("total_cache"),
        stat.applyAsLong("total_swap"),
        stat.applyAsLong("total_pgfault"),
        stat.applyAsLong("total_pgmajfault"),
        counters(file("memory", id, "memory.oom_control")).applyAsLong("oom_kill"),
        limit >= NO_LIMIT ? 0 : limit);
  }

  private Memory unifiedMemory(String id) {
    Path current = file("memory", id, "memory.current");
    if (id.equals(TOP) && !Files.exists(current)) {
      return machineMemory();
    }
    ToLongFunction<String> stat = counters(file("memory", id, "memory.stat"));
    return new Memory(
        number(current),
        stat.applyAsLong("inactive_file"),
        stat.applyAsLong("anon"),
        stat.applyAsLong("file"),
        number(file("memory", id, "memory.swap.current")),
        stat.applyAsLong("pgfault"),
        stat.applyAsLong("pgmajfault"),
        counters(file("memory", id, "memory.events")).applyAsLong("oom_kill"),
        number(file("memory", id, "memory.max")));
  }

  /// Version 2 keeps no account for its true root, as against that of a container.
  private Memory machineMemory() {
    ToLongFunction<String> kibibytes = counters(root.resolve("proc/meminfo"));
    ToLongFunction<String> bytes = name -> kibibytes.applyAsLong(name + ":") << 10;
    ToLongFunction<String> events = counters(root.resolve("proc/vmstat"));
    long anonymous = bytes.applyAsLong("AnonPages");
    long cache = bytes.applyAsLong("Cached") + bytes.applyAsLong("Buffers");
    return new Memory(
        anonymous + cache,
        bytes.applyAsLong("Inactive(file)"),
        anonymous,
        cache,
        bytes.applyAsLong("SwapTotal") - bytes.applyAsLong("SwapFree"),
        events.applyAsLong("pgfault"),
        events.applyAsLong("pgmajfault"),
        events.applyAsLong("oom_kill"),
        0);
  }

  /// Reads lines such as `8:0 Read 4096`.
  private List<Io> splitIo(String id) {
    List<List<String>> calls = rows(file("blkio", id, "blkio.throttle.io_serviced_recursive"));
    List<List<String>> bytes = rows(file("blkio", id, "blkio.throttle.io_service_bytes_recursive"));
    return calls.stream()
        .filter(row -> row.size() == 3)
        .map(List::getFirst)
        .distinct()
        .map(
            device ->
                new Io(
                    deviceName(device),
                    count(calls, device, "Read"),
                    count(bytes, device, "Read"),
                    count(calls, device, "Write"),
                    count(bytes, device, "Write")))
        .toList();
  }

  private static long count(List<List<String>> rows, String device, String operation) {
    return rows.stream()
        .filter(row -> row.getFirst().equals(device) && row.contains(operation))
        .mapToLong(row -> number(row, 2))
        .sum();
  }

  /// Reads lines such as `8:0 rbytes=4096 wbytes=0 rios=1 wios=0`.
  private List<Io> unifiedIo(String id) {
    return rows(file("io", id, "io.stat")).stream()
        .map(
            row -> {
              ToLongFunction<String> field = name -> number(row, row.indexOf(name) + 1);
              return new Io(
                  deviceName(row.getFirst()),
                  field.applyAsLong("rios"),
                  field.applyAsLong("rbytes"),
                  field.applyAsLong("wios"),
                  field.applyAsLong("wbytes"));
            })
        .toList();
  }

  private String deviceName(String numbers) {
    try {
      return "/dev/"
          + Files.readSymbolicLink(root.resolve("sys/dev/block").resolve(numbers)).getFileName();
    } catch (IOException _) {
      return numbers;
    }
  }
}
