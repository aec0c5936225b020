package kemudi.app.machine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.host.Listeners;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.node.NodeAgent;
import kemudi.node.context.Needs;

/// The checks that come before a start. Each throws a [Problem], and none changes anything.
public final class Preflight {
  private Preflight() {}

  public static void requireRoot(String command) {
    if (!isRoot()) {
      throw new Problem(
          "not-root", "`kemudi " + command + "` must be run as root", "Run it again with sudo.");
    }
  }

  public static boolean isRoot() {
    try {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .anyMatch(line -> line.matches("Uid:\\s+\\d+\\s+0\\s.*"));
    } catch (IOException e) {
      throw new Problem(
          "not-linux",
          "kemudi runs on Linux with /proc mounted",
          "Use a Linux machine or virtual machine.",
          e);
    }
  }

  /// The programs and ports that a machine's role calls for.
  public static Needs needs(Machine machine) {
    Needs daemon =
        new Needs(
            List.of(Needs.Tool.of("util-linux", "setsid")),
            machine.role().isServer() ? List.of(new Needs.Port(Ports.API, "the API")) : List.of());
    if (machine.store() == StoreKind.ETCD) {
      daemon =
          daemon.and(
              new Needs(
                  List.of(
                      Needs.Tool.of(Packages.ETCD, "etcd"), Needs.Tool.of("util-linux", "setpriv")),
                  List.of(
                      new Needs.Port(Ports.ETCD_CLIENTS, "etcd"),
                      new Needs.Port(Ports.ETCD_PEERS, "etcd"))));
    }
    if (!machine.role().runsPods()) {
      return daemon;
    }
    boolean ownRuntime = machine.node().runtimeSocket().isEmpty();
    Needs node = NodeAgent.needs();
    return daemon.and(
        new Needs(
            node.tools().stream()
                .filter(
                    tool ->
                        ownRuntime || !List.of("containerd", "runc").contains(tool.debianPackage()))
                .toList(),
            node.ports()));
  }

  public static void checkPorts(List<Needs.Port> ports) {
    for (Needs.Port port : ports) {
      Optional<String> holder = Listeners.holder(port.number());
      if (holder.isPresent()) {
        throw new Problem(
            "port-in-use",
            "Port "
                + port.number()
                + ", which "
                + port.purpose()
                + " needs, is in use by "
                + holder.get(),
            "Stop that program or move it to another port, then try again."
                + (port.number() == Ports.REGISTRY
                    ? " To do without the built-in registry, give `up --config` a file with `settings: {registry: other}`, or on a running cluster `kemudi config set registry other`."
                    : ""));
      }
    }
  }

  /// Checks the machine's folders, address and outside runtime.
  public static void check(Machine machine) {
    Layout layout = machine.layout();
    // A cluster on a full disk must still start, or nothing in it could be deleted.
    boolean needsRoom = !Files.exists(layout.data().resolve(MachineFiles.RECORD));
    Stream.of(layout.data(), layout.config(), layout.run(), layout.logs())
        .forEach(folder -> checkWritable(folder, needsRoom));
    List<IpAddress> own = HostNetwork.addresses();
    if (machine.nodeIp().filter(address -> !own.contains(address)).isPresent()) {
      throw new Problem(
          "bad-node-ip",
          "The node's address "
              + machine.address()
              + " is not one of this machine's, which are "
              + own,
          "Give one of those to --node-ip; an address in front of NAT goes to --public-address.");
    }
    if (machine.role().runsPods() && machine.address().inet().isLoopbackAddress()) {
      throw new Problem(
          "no-address",
          "A node needs an IPv4 address other than loopback, at which its pods can reach it",
          "Connect this machine to a network, or name an address with --node-ip.");
    }
    if (machine.role().runsPods()) {
      NodeAgent.checkKernel();
    }
    Optional<Path> socket = machine.node().runtimeSocket();
    if (socket.isPresent() && !answers(socket.get())) {
      throw new Problem(
          "runtime-missing",
          (Files.exists(socket.get()) ? "No runtime listens at " : "There is no runtime socket at ")
              + socket.get(),
          "Start that runtime, or mend runtimeSocket in the config file.");
    }
  }

  /// Whether something listens at a socket.
  public static boolean answers(Path socket) {
    try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  static void checkWritable(Path folder) {
    checkWritable(folder, true);
  }

  private static void checkWritable(Path folder, boolean needsRoom) {
    Path nearest = folder;
    while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS)) {
      nearest = requireNonNull(nearest.getParent());
    }
    String why = "";
    if (!Files.isDirectory(nearest)) {
      why = "is not a folder";
    } else if (!Files.isWritable(nearest)
        || nearest.startsWith("/proc")
        || nearest.startsWith("/sys")) {
      why = "is read-only";
    } else if (needsRoom
        && nearest.toFile().getFreeSpace() == 0
        && nearest.toFile().getTotalSpace() > 0) {
      why = "is on a full disk";
    }
    if (!why.isEmpty()) {
      throw new Problem(
          "folder-unwritable",
          "Cannot write to "
              + folder
              + ", because "
              + (nearest.equals(folder) ? "it" : nearest)
              + " "
              + why,
          "Make it writable; data can also go elsewhere with --data-dir.");
    }
  }
}
