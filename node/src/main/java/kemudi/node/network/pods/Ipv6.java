package kemudi.node.network.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import kemudi.model.net.Cidr;
import kemudi.node.network.kernel.RouteTable;

/// Keeps IPv6 off pods' links. The rules are IPv4 only, so over a link-local address a pod could
/// otherwise reach its node whatever its policies say.
public final class Ipv6 {
  private static final Path LINKS = Path.of("/proc/sys/net/ipv6/conf");

  private Ipv6() {}

  /// Switches it off at the node's end of each link that leads to one address of a range.
  public static void switchOff(Cidr pods, RouteTable table) throws IOException {
    for (RouteTable.Entry route : table.entries()) {
      if (route.target().size() == 1
          && pods.contains(route.target().network())
          && route.link().startsWith("veth")) {
        try {
          Files.writeString(
              LINKS.resolve(route.link()).resolve("disable_ipv6"), "1", StandardOpenOption.WRITE);
        } catch (NoSuchFileException _) {
          // The pod has just gone, or the kernel has no IPv6.
        }
      }
    }
  }
}
