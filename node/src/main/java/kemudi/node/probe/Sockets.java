package kemudi.node.probe;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.Dock;

/// Lists the sockets that wait for callers in a network namespace.
final class Sockets {
  private static final String LISTENING = "0A";
  private static final String UNCONNECTED = "07";
  private static final int MOST = 1000;
  private static final int HEX_PER_WORD = 8;

  private Sockets() {}

  static List<Dock> of(Standpoint standpoint) throws IOException {
    List<Dock> found = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
      try (Stream<String> lines = Files.lines(standpoint.process().resolve("net").resolve(table))) {
        found.addAll(parse(lines, table.startsWith("tcp")));
      } catch (NoSuchFileException _) {
        // A kernel without IPv6.
      }
    }
    return found;
  }

  static List<Dock> parse(Stream<String> table, boolean tcp) {
    return table
        .skip(1)
        .map(line -> line.strip().split(" +", -1))
        .filter(fields -> fields[3].equals(tcp ? LISTENING : UNCONNECTED))
        .map(fields -> fields[1].split(":", -1))
        .map(
            local ->
                new Dock(address(local[0]), tcp ? "TCP" : "UDP", HexFormat.fromHexDigits(local[1])))
        .filter(socket -> socket.port() > 0)
        .distinct()
        .limit(MOST)
        .toList();
  }

  /// The kernel prints an address as words in the machine's own byte order.
  private static IpAddress address(String hex) {
    ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < hex.length(); at += HEX_PER_WORD) {
      bytes.putInt(HexFormat.fromHexDigits(hex, at, at + HEX_PER_WORD));
    }
    try {
      return IpAddress.of(InetAddress.getByAddress(bytes.array()));
    } catch (UnknownHostException e) {
      throw new IllegalStateException("the kernel listed the address " + hex, e);
    }
  }
}
