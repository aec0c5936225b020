package kemudi.app.machine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;

/// What the kernel says of this machine's name, addresses and routes. It needs no program and no
/// DNS.
public final class HostNetwork {
  /// Links of containers and virtual machines, which lead to no other machine.
  private static final Pattern INNER_LINK =
      Pattern.compile("(docker|br-|virbr|veth|cni|kemudi|lxc|lxd|podman).*");

  private static final Pattern TRIE_LEAF = Pattern.compile("\\s*\\|-- ([\\d.]+)");
  private static final Pattern TRIE_ROUTE = Pattern.compile("\\s*/(\\d+) \\S+ (UNICAST|LOCAL).*");

  /// Anything wider is a way out, such as the two halves of the Internet that a VPN claims.
  private static final int WIDEST_NETWORK = 8;

  private HostNetwork() {}

  public static String hostName() {
    return lines("/proc/sys/kernel/hostname").getFirst().strip();
  }

  /// The networks that this machine is on or has a route to, in any routing table.
  public static List<Cidr> routes() {
    return routes(lines("/proc/net/fib_trie"));
  }

  static List<Cidr> routes(List<String> trie) {
    Set<Cidr> routes = new LinkedHashSet<>();
    String leaf = "0.0.0.0";
    for (String line : trie) {
      Matcher start = TRIE_LEAF.matcher(line);
      Matcher route = TRIE_ROUTE.matcher(line);
      if (start.matches()) {
        leaf = start.group(1);
      } else if (route.matches() && Integer.parseInt(route.group(1)) >= WIDEST_NETWORK) {
        routes.add(Cidr.parse(leaf + "/" + route.group(1)));
      }
    }
    return List.copyOf(routes);
  }

  /// The address of the link with the default route, else of the first that leads anywhere.
  static Optional<IpAddress> mainAddress() {
    return outerAddresses().stream().findFirst();
  }

  /// The address that the kernel would send from to a host, if it has a route there. Nothing is
  /// sent.
  public static Optional<IpAddress> addressToward(String host) {
    try (DatagramSocket socket = new DatagramSocket()) {
      for (InetAddress target : InetAddress.getAllByName(host)) {
        if (target instanceof Inet4Address) {
          socket.connect(target, Ports.API);
          return Optional.of(IpAddress.of(socket.getLocalAddress()))
              .filter(own -> !own.isV6() && !own.equals(IpAddress.ANY));
        }
      }
    } catch (IOException | UncheckedIOException _) {
      // The name is unknown, or there is no route.
    }
    return Optional.empty();
  }

  /// The addresses that may lead to other machines, those of the default route's link first.
  public static List<IpAddress> outerAddresses() {
    String preferred = defaultLink(lines("/proc/net/route")).orElse("");
    return links().stream()
        .filter(
            link ->
                link.getName().equals(preferred) || !INNER_LINK.matcher(link.getName()).matches())
        .sorted(
            Comparator.comparing((NetworkInterface link) -> !link.getName().equals(preferred))
                .thenComparingInt(NetworkInterface::getIndex))
        // Java lists a link's addresses last first, and the first is the primary one.
        .flatMap(link -> link.inetAddresses().toList().reversed().stream())
        .filter(
            address ->
                address instanceof Inet4Address
                    && !address.isLoopbackAddress()
                    && !address.isLinkLocalAddress())
        .map(IpAddress::of)
        .toList();
  }

  static Optional<String> defaultLink(List<String> table) {
    return table.stream()
        .map(line -> line.split("\\s+", -1))
        .filter(
            fields ->
                fields.length > 7 && fields[1].equals("00000000") && fields[7].equals("00000000"))
        .min(Comparator.comparing(fields -> Integer.parseInt(fields[6]), Integer::compareUnsigned))
        .map(fields -> fields[0]);
  }

  /// Every IPv4 address of this machine.
  public static List<IpAddress> addresses() {
    return links().stream()
        .flatMap(NetworkInterface::inetAddresses)
        .filter(Inet4Address.class::isInstance)
        .map(IpAddress::of)
        .distinct()
        .sorted()
        .toList();
  }

  private static List<NetworkInterface> links() {
    try {
      return NetworkInterface.networkInterfaces().toList();
    } catch (SocketException _) {
      return List.of(); // how Java says that there is none
    }
  }

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(Path.of(file));
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }
}
