package kemudi.node.network.firewall;

import java.util.Arrays;
import java.util.Optional;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// A packet as a filter sees it.
///
/// @param out the link that it leaves by; "" if it is for this machine
/// @param reply whether it belongs to a connection that is known, rather than begins one
record Packet(
    Hook hook,
    String in,
    IpAddress source,
    int sourcePort,
    String out,
    IpAddress destination,
    String protocol,
    int port,
    boolean reply) {
  /// The first packet of a connection that comes to this machine.
  Packet(
      String in, IpAddress source, String out, IpAddress destination, String protocol, int port) {
    this(
        out.isEmpty() ? Hook.INPUT : Hook.FORWARD,
        in,
        source,
        0,
        out,
        destination,
        protocol,
        port,
        false);
  }

  /// Where a filter is attached.
  enum Hook {
    PREROUTING,
    FORWARD,
    INPUT,
    OUTPUT,
    POSTROUTING;

    static Optional<Hook> named(String name) {
      return Arrays.stream(values()).filter(hook -> hook.name().equalsIgnoreCase(name)).findFirst();
    }
  }

  /// Whether a link has a name, or begins as one that ends with the wildcard does.
  static boolean isLink(String link, String name, String wildcard) {
    return name.endsWith(wildcard)
        ? link.startsWith(name.substring(0, name.length() - wildcard.length()))
        : link.equals(name);
  }

  /// Whether an address is the one that is written, or lies in the range that is.
  static boolean isWithin(IpAddress address, String text) {
    return Cidr.tryParse(text)
        .or(() -> IpAddress.tryParse(text).map(Cidr::of))
        .filter(range -> range.contains(address))
        .isPresent();
  }
}
