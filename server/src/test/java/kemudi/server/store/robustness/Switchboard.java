package kemudi.server.store.robustness;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Threads;

/// Carries the connections between members of etcd on loopback, so that one can be cut off both
/// ways while it goes on running. Member N is called at 127.0.0.N, and really listens at 127.0.1.N.
final class Switchboard implements AutoCloseable {
  private record Line(int from, int to, Socket caller, Socket callee) {
    void close() throws IOException {
      try (caller) {
        callee.close();
      }
    }
  }

  private final int port;
  private final Map<Integer, Supplier<Optional<ProcessHandle>>> members = new ConcurrentHashMap<>();
  private final Set<Line> lines = ConcurrentHashMap.newKeySet();
  private final Lifecycle parts = new Lifecycle();
  private final Threads threads = parts.own(new Threads("switchboard"));
  private volatile int isolated;

  Switchboard(int port) {
    this.port = port;
  }

  void add(int member, Supplier<Optional<ProcessHandle>> process) throws IOException {
    members.put(member, process);
    ServerSocket socket = new ServerSocket(port, 50, InetAddress.ofLiteral("127.0.0." + member));
    threads.start(
        () -> {
          try (socket) {
            while (!threads.isClosed()) {
              Socket caller = socket.accept();
              threads.start(() -> carry(new Line(owner(caller), member, caller, new Socket())));
            }
          }
        });
  }

  /// Cuts off one member, or for 0 none.
  void isolate(int member) throws IOException {
    int changed = member == 0 ? isolated : member;
    isolated = member;
    for (Line line : lines) {
      if (line.from() == changed || line.to() == changed) {
        line.close();
      }
    }
  }

  private boolean isCut(Line line) {
    return line.from() == isolated || line.to() == isolated;
  }

  private void carry(Line line) throws IOException {
    lines.add(line);
    try {
      if (isCut(line)) {
        line.caller().getInputStream().transferTo(OutputStream.nullOutputStream()); // silence
      } else if (line.from() > 0) {
        line.callee()
            .connect(new InetSocketAddress(InetAddress.ofLiteral("127.0.1." + line.to()), port));
        threads.start(() -> pump(line.callee(), line.caller(), line));
        pump(line.caller(), line.callee(), line);
      }
    } catch (IOException _) {
      // That member is down.
    } finally {
      lines.remove(line);
      line.close();
    }
  }

  private static void pump(Socket from, Socket to, Line line) throws IOException {
    try {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // It was cut.
    }
    line.close();
  }

  /// The member that is calling, or -1 if it has gone. All call from the same address.
  private int owner(Socket caller) throws IOException {
    String from = ":%04X ".formatted(caller.getPort());
    String to = ":%04X ".formatted(port);
    Set<String> sockets =
        Files.readAllLines(Path.of("/proc/net/tcp")).stream()
            .filter(row -> row.contains(from) && row.contains(to))
            .map(row -> "socket:[" + row.strip().split(" +", -1)[9] + "]")
            .collect(Collectors.toSet());
    return members.keySet().stream()
        .filter(
            member ->
                members.get(member).get().filter(process -> holds(process, sockets)).isPresent())
        .findFirst()
        .orElse(-1);
  }

  private static boolean holds(ProcessHandle process, Set<String> sockets) {
    java.io.File[] open = Path.of("/proc/" + process.pid() + "/fd").toFile().listFiles();
    return open != null
        && Stream.of(open).anyMatch(file -> sockets.contains(target(file.toPath())));
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException _) {
      return ""; // just closed
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
