package kemudi.model.host;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.net.IpAddress;

/// Finds who listens on a port, as `ss -ltnp` does.
public final class Listeners {
  private static final String LISTENING = "0A";
  private static final String UNCONNECTED = "07";
  private static final String UNKNOWN = "another program";

  /// Above this, a UDP socket is most likely a client's, and soon gone.
  public static final int FIRST_EPHEMERAL = 32768;

  /// One listening socket. `link` is how a descriptor of it reads in `/proc`.
  public record Socket(int port, String link) {}

  /// One open port. `own` says that this process holds it.
  public record Open(String protocol, int port, IpAddress address, boolean own, String holder) {}

  private Listeners() {}

  /// Every socket that waits for callers, by port.
  public static List<Open> open() {
    Set<String> own = links(ProcessHandle.current().pid());
    Map<Socket, String> others = heldByOthers(all(), Map.of());
    List<Open> found = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
      boolean tcp = table.startsWith("tcp");
      for (String[] fields : rows("/proc/net/" + table).toList()) {
        Socket socket = socket(fields);
        boolean mine = own.contains(socket.link());
        if (fields[3].equals(tcp ? LISTENING : UNCONNECTED)
            && (mine || others.containsKey(socket))) {
          found.add(
              new Open(
                  tcp ? "TCP" : "UDP",
                  socket.port(),
                  address(fields[1]),
                  mine,
                  others.getOrDefault(socket, "")));
        }
      }
    }
    return found.stream()
        .distinct()
        .sorted(Comparator.comparingInt(Open::port).thenComparing(Open::protocol))
        .toList();
  }

  /// The kernel prints an address as words of 32 bits, each in the machine's order.
  private static IpAddress address(String field) {
    ByteBuffer bytes = ByteBuffer.allocate(field.indexOf(':') / 2).order(ByteOrder.nativeOrder());
    while (bytes.hasRemaining()) {
      bytes.putInt(HexFormat.fromHexDigits(field, bytes.position() * 2, bytes.position() * 2 + 8));
    }
    try {
      return IpAddress.of(InetAddress.getByAddress(bytes.array()));
    } catch (UnknownHostException e) {
      throw new IllegalStateException(e);
    }
  }

  /// Every socket that waits for TCP or UDP callers, on any address.
  public static Set<Socket> all() {
    return Stream.concat(
            sockets("/proc/net/tcp", LISTENING),
            sockets("/proc/net/udp", UNCONNECTED).filter(socket -> socket.port() < FIRST_EPHEMERAL))
        .collect(Collectors.toSet());
  }

  /// The holder in words of each socket that is not this process's. Those in `known` are not looked
  /// up again.
  public static Map<Socket, String> heldByOthers(Set<Socket> sockets, Map<Socket, String> known) {
    Set<String> own = links(ProcessHandle.current().pid());
    Set<Socket> stillOpen = all(); // one of ours that has just closed is not another's
    Map<Socket, String> holders = new HashMap<>();
    for (Socket socket : sockets) {
      if (!own.contains(socket.link()) && stillOpen.contains(socket)) {
        holders.put(socket, known.getOrDefault(socket, UNKNOWN));
      }
    }
    if (!known.keySet().containsAll(holders.keySet())) {
      ProcessHandle.allProcesses()
          .forEach(
              process -> {
                Set<String> links = links(process.pid());
                holders.replaceAll(
                    (socket, holder) ->
                        holder.equals(UNKNOWN) && links.contains(socket.link())
                            ? name(process.pid())
                            : holder);
              });
    }
    return holders;
  }

  /// The holder in words, such as `nginx (pid 812)`, if the TCP port is taken on any address.
  public static Optional<String> holder(int port) {
    return holder("/proc/net/tcp", LISTENING, port);
  }

  public static Optional<String> udpHolder(int port) {
    return holder("/proc/net/udp", UNCONNECTED, port);
  }

  private static Optional<String> holder(String table, String state, int port) {
    return sockets(table, state)
        .filter(socket -> socket.port() == port)
        .findFirst()
        .map(socket -> owner(socket.link()));
  }

  private static Stream<Socket> sockets(String table, String state) {
    return Stream.of(table, table + "6")
        .flatMap(Listeners::rows)
        .filter(fields -> fields[3].equals(state))
        .map(Listeners::socket);
  }

  private static Socket socket(String[] fields) {
    return new Socket(
        HexFormat.fromHexDigits(fields[1].substring(fields[1].indexOf(':') + 1)),
        "socket:[" + fields[9] + "]");
  }

  private static Stream<String[]> rows(String table) {
    try {
      return Files.readAllLines(Path.of(table)).stream()
          .skip(1)
          .map(line -> line.strip().split(" +", -1));
    } catch (IOException _) {
      return Stream.empty(); // a kernel without IPv6
    }
  }

  private static String owner(String socket) {
    return ProcessHandle.allProcesses()
        .filter(process -> links(process.pid()).contains(socket))
        .findFirst()
        .map(process -> name(process.pid()))
        .orElse(UNKNOWN);
  }

  private static Set<String> links(long pid) {
    Set<String> links = new HashSet<>();
    try (DirectoryStream<Path> descriptors =
        Files.newDirectoryStream(Path.of("/proc", Long.toString(pid), "fd"))) {
      for (Path descriptor : descriptors) {
        try {
          links.add(Files.readSymbolicLink(descriptor).toString());
        } catch (IOException _) {
          // It has just been closed.
        }
      }
    } catch (IOException | DirectoryIteratorException _) {
      // It has just ended, or is not ours to look into.
    }
    return links;
  }

  private static String name(long pid) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(pid), "comm")).strip()
          + " (pid "
          + pid
          + ")";
    } catch (IOException _) {
      return UNKNOWN;
    }
  }
}
