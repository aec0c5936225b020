package kemudi.node.runtime;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Problem;
import kemudi.node.kernel.GroupReader;
import kemudi.node.registry.store.Limits;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Control groups on v1 or v2, made by systemd where it runs. They are under a root of our own, so
/// that cleaning up can never touch the pods of another Kubernetes on the machine.
public final class Cgroups implements PodGroups {
  private static final Logger LOG = LoggerFactory.getLogger(Cgroups.class);
  private static final String ROOT = "kemudi";
  private static final List<String> CLASSES = List.of("Guaranteed", "Burstable", "BestEffort");
  private static final long LEAST_SHARES = 2;

  private final List<MountTable.Entry> hierarchies;
  private final boolean systemd;

  Cgroups(MountTable mounts, boolean systemd) {
    this.hierarchies =
        mounts.entries().stream().filter(entry -> entry.type().startsWith("cgroup")).toList();
    this.systemd = systemd;
  }

  public static Cgroups ofThisMachine() {
    Path top = Path.of("/sys/fs/cgroup");
    return new Cgroups(
        new MountTable(
            MountTable.read().entries().stream()
                .filter(entry -> entry.place().startsWith(top))
                .toList()),
        systemdRuns());
  }

  public static boolean systemdRuns() {
    return Files.isDirectory(Path.of("/run/systemd/system"));
  }

  @Override
  public boolean isUnified() {
    return hierarchies.stream()
        .noneMatch(entry -> entry.options().contains("memory") || entry.options().contains("cpu"));
  }

  /// Throws if the kernel cannot limit memory, as on boards that ship with it switched off.
  public void check() {
    boolean limitsMemory =
        isUnified()
            ? hierarchies.stream()
                .anyMatch(
                    entry ->
                        lines(entry.place().resolve("cgroup.controllers"))
                            .anyMatch(line -> line.contains("memory")))
            : hierarchy("memory").isPresent();
    if (!limitsMemory) {
      throw new Problem(
          "no-memory-cgroup",
          "The kernel's memory cgroup controller is off, so pods cannot run",
          "Add `cgroup_enable=memory` to the kernel's command line, take out any `cgroup_disable=memory`, and reboot.");
    }
  }

  private static List<String> names(Group group) {
    String pod = "pod" + group.podUid();
    return group.qosClass().equals("Guaranteed")
        ? List.of(ROOT, pod)
        : List.of(ROOT, group.qosClass().toLowerCase(Locale.ROOT), pod);
  }

  /// systemd nests slices by the dashes in their names.
  private static String slice(List<String> names) {
    return names.stream().map(name -> name.replace('-', '_')).collect(joining("-", "", ".slice"));
  }

  private String folder(List<String> names) {
    return IntStream.range(0, names.size())
        .mapToObj(depth -> systemd ? slice(names.subList(0, depth + 1)) : names.get(depth))
        .collect(joining("/"));
  }

  @Override
  public String parent(Group group) {
    return "/" + folder(names(group));
  }

  @Override
  public void limit(Group group, Limits limits) {
    if (group.qosClass().equals("BestEffort")) {
      apply(List.of(ROOT, "besteffort"), new Limits(LEAST_SHARES, 0, 0));
    } else {
      apply(names(group), limits);
    }
  }

  @Override
  public void weighBurstable(long cpuShares) {
    apply(List.of(ROOT, "burstable"), new Limits(cpuShares, 0, 0));
  }

  private void apply(List<String> names, Limits limits) {
    long weight = 1 + (limits.cpuShares() - LEAST_SHARES) * 9999 / 262_142;
    if (systemd) { // it would overwrite, at its next reload, what it was not told of
      List<String> words =
          new ArrayList<>(
              List.of(
                  "systemctl", "set-property", "--runtime", slice(names), "CPUWeight=" + weight));
      if (limits.cpuQuota() > 0) {
        words.add("CPUQuota=" + Math.ceilDiv(limits.cpuQuota() * 100, CPU_PERIOD) + "%");
      }
      if (limits.memoryBytes() > 0) {
        words.add("MemoryMax=" + limits.memoryBytes());
      }
      Program.of(words).output();
      return;
    }
    boolean unified = isUnified();
    write(
        "cpu", names, unified ? "cpu.weight" : "cpu.shares", unified ? weight : limits.cpuShares());
    write("cpu", names, unified ? "cpu.max" : "cpu.cfs_quota_us", limits.cpuQuota());
    write("memory", names, unified ? "memory.max" : "memory.limit_in_bytes", limits.memoryBytes());
  }

  private void write(String controller, List<String> names, String file, long value) {
    Optional<Path> group =
        hierarchy(controller).map(top -> top.resolve(folder(names))).filter(Files::isDirectory);
    if (value > 0 && group.isPresent()) {
      try {
        Files.writeString(group.get().resolve(file), Long.toString(value));
      } catch (IOException e) {
        throw new Problem(
            "cgroup-refused",
            "Cannot set " + file + " of " + group.get() + " to " + value + ": " + e.getMessage(),
            "Check the pod's resources.",
            e);
      }
    }
  }

  public GroupReader reader() {
    return new GroupReader(Path.of("/"), isUnified(), this::hierarchy);
  }

  @Override
  public long workingSet(Group group) {
    return reader().memory(parent(group)).workingSet();
  }

  @Override
  public long workingSet(Group group, String containerId) {
    GroupReader reader = reader();
    // Under systemd, each runtime puts words of its own around the id.
    return reader.children(parent(group)).stream()
        .filter(id -> id.substring(id.lastIndexOf('/')).contains(containerId))
        .mapToLong(id -> reader.memory(id).workingSet())
        .max()
        .orElse(0);
  }

  @Override
  public long tasks(Group group) {
    return reader().tasks(parent(group));
  }

  /// Where a controller, such as `memory`, is mounted.
  public Optional<Path> hierarchy(String controller) {
    return hierarchies.stream()
        .filter(
            entry ->
                isUnified() ? entry.type().equals("cgroup2") : entry.options().contains(controller))
        .map(MountTable.Entry::place)
        .findFirst();
  }

  @Override
  public void remove(String podUid) {
    CLASSES.forEach(qosClass -> remove(names(new Group(podUid, qosClass))));
  }

  /// Every process of every pod.
  List<ProcessHandle> processes() {
    return groups(List.of(ROOT)).stream()
        .flatMap(group -> lines(group.resolve("cgroup.procs")))
        .distinct()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(process -> process.pid() > 1)
        .toList();
  }

  void removeAll() {
    remove(List.of(ROOT));
  }

  private void remove(List<String> names) {
    if (systemd && !groups(names).isEmpty()) {
      Program.of("systemctl", "stop", slice(names)).output();
    }
    for (Path group : groups(names).reversed()) {
      try {
        Files.deleteIfExists(group);
      } catch (IOException e) {
        LOG.warn("cannot remove the cgroup {}: {}", group, e.getMessage());
      }
    }
  }

  /// A group and all under it, in every hierarchy, parents first.
  private List<Path> groups(List<String> names) {
    List<Path> found = new ArrayList<>();
    hierarchies.stream()
        .map(entry -> entry.place().resolve(folder(names)))
        .filter(Files::isDirectory)
        .forEach(found::add);
    for (int next = 0; next < found.size(); next++) {
      try (Stream<Path> children = Files.list(found.get(next))) {
        children.filter(Files::isDirectory).forEach(found::add);
      } catch (IOException | UncheckedIOException _) {
        // The runtime removed it meanwhile.
      }
    }
    return found;
  }

  private static Stream<String> lines(Path file) {
    try {
      return Files.readAllLines(file).stream();
    } catch (IOException _) {
      return Stream.empty();
    }
  }
}
