package kemudi.node.runtime;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;

/// Ends our containerd and all that it runs. It asks nothing of containerd, which may be dead or
/// hung, and leaves its data as a reboot would: the next start finds the containers ended.
public final class RuntimeRemoval {
  private static final Duration GRACE = Duration.ofSeconds(10);
  private static final long SIGTERM_BIT = 1L << 14;

  /// Shims keep their sockets here, whatever containerd's own folders are.
  private static final Path SHIM_SOCKETS = Path.of("/run/containerd/s");

  /// The CNI library caches what it did for each sandbox here.
  private static final Path CNI_RESULTS = Path.of("/var/lib/cni/results");

  private final Containerd containerd;
  private final Cgroups cgroups;
  private final Mounts mounts;

  public RuntimeRemoval(Containerd containerd, Cgroups cgroups, Mounts mounts) {
    this.containerd = containerd;
    this.cgroups = cgroups;
    this.mounts = mounts;
  }

  public void run() throws IOException {
    List<Path> bundles =
        children(containerd.state().resolve("io.containerd.runtime.v2.task/k8s.io"));
    List<String> shimSockets =
        bundles.stream().flatMap(bundle -> text(bundle.resolve("address")).stream()).toList();
    List<Path> sandboxes =
        children(containerd.root().resolve("io.containerd.grpc.v1.cri/sandboxes"));
    // containerd goes first, or it would record pods that we end as having finished by themselves.
    Processes.end(containerd.process().stream().toList(), Duration.ofSeconds(2));
    endPods(bundles);
    Processes.kill(Processes.withArguments(List.of("-address", containerd.socket().toString())));
    cgroups.removeAll();
    mounts.unmountBelow(containerd.state());
    mounts.unmountBelow(containerd.root().resolve("tmpmounts"));
    SafeFiles.deleteTree(containerd.state());
    for (String address : shimSockets) {
      Path socket = Path.of(address.replaceFirst("^unix://", "")).normalize();
      if (socket.startsWith(SHIM_SOCKETS)) {
        Files.deleteIfExists(socket);
      }
    }
    for (Path result : children(CNI_RESULTS)) {
      if (sandboxes.stream()
          .anyMatch(sandbox -> result.toString().contains("-" + sandbox.getFileName() + "-"))) {
        Files.deleteIfExists(result);
      }
    }
    for (Path shared : List.of(SHIM_SOCKETS, CNI_RESULTS)) {
      deleteIfEmpty(shared);
      deleteIfEmpty(requireNonNull(shared.getParent()));
    }
  }

  /// Lets the containers that listen for SIGTERM end in good order, then kills whatever is left.
  private void endPods(List<Path> bundles) {
    Set<String> firsts =
        bundles.stream()
            .flatMap(bundle -> text(bundle.resolve("init.pid")).stream())
            .collect(Collectors.toSet());
    Processes.end(
        cgroups.processes().stream()
            .filter(
                process -> firsts.contains(Long.toString(process.pid())) && heedsSigterm(process))
            .toList(),
        GRACE);
    for (int round = 0; round < 10 && !cgroups.processes().isEmpty(); round++) {
      Processes.kill(cgroups.processes()); // again, for those that forked meanwhile
    }
  }

  /// A container's first process does not get a signal that it neither catches nor waits for.
  private static boolean heedsSigterm(ProcessHandle process) {
    return Stream.of("SigCgt", "SigBlk")
        .flatMap(field -> Processes.status(process, field).stream())
        .anyMatch(mask -> (Long.parseUnsignedLong(mask, 16) & SIGTERM_BIT) != 0);
  }

  private static void deleteIfEmpty(Path folder) throws IOException {
    if (children(folder).isEmpty()) {
      Files.deleteIfExists(folder);
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.list(folder)) {
      return all.toList();
    }
  }

  private static Optional<String> text(Path file) {
    try {
      return Optional.of(Files.readString(file).strip());
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
