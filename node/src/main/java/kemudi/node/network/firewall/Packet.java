package kemudi.node.network.firewall;

import java.util.Arrays;
import java.util.Optional;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// The first packet of a connection, as a filter sees it.
///
/// @param out the link that it leaves by; "" if it is for this machine
record Packet(
    String in, IpAddress source, String out, IpAddress destination, String protocol, int port) {
  /// Where a filter is attached.
  enum Hook {
    FORWARD,
    INPUT;

    static Optional<Hook> named(String name) {
      return Arrays.stream(values()).filter(hook -> hook.name().equalsIgnoreCase(name)).findFirst();
    }
  }

  Hook hook() {
    return out.isEmpty() ? Hook.INPUT : Hook.FORWARD;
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
