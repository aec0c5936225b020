package kemudi.node.network.kernel;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// The main IPv4 routing table at one moment.
public record RouteTable(List<Entry> entries) {
  /// One route. `gateway` is 0.0.0.0 if there is none, and `link` is `*` if it leads nowhere.
  public record Entry(Cidr target, IpAddress gateway, String link) {}

  public static RouteTable read() {
    try {
      return parse(Files.readString(Path.of("/proc/net/route"), StandardCharsets.ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static RouteTable parse(String text) {
    return new RouteTable(
        text.lines()
            .skip(1)
            .map(line -> line.split("\t", -1))
            .map(
                columns ->
                    new Entry(
                        new Cidr(address(columns[1]), address(columns[7]).bits().bitCount()),
                        address(columns[2]),
                        columns[0]))
            .toList());
  }

  private static IpAddress address(String hex) {
    int bits = Integer.parseUnsignedInt(hex, 16);
    return IpAddress.ofV4(
        ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? bits : Integer.reverseBytes(bits));
  }

  public boolean has(Cidr target) {
    return entries.stream().anyMatch(entry -> entry.target().equals(target));
  }

  public boolean has(Cidr target, IpAddress gateway) {
    return entries.stream()
        .anyMatch(entry -> entry.target().equals(target) && entry.gateway().equals(gateway));
  }

  /// Whether an address is reached with no router in between.
  public boolean isNeighbour(IpAddress address) {
    return entries.stream()
        .filter(entry -> entry.target().contains(address))
        .max(Comparator.comparingInt(entry -> entry.target().prefix()))
        .filter(entry -> entry.gateway().equals(IpAddress.ANY) && !entry.link().equals("*"))
        .isPresent();
  }
}
