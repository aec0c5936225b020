package kemudi.server.cel.library;

import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// IP addresses and ranges.
final class Addresses {
  /// A range that remembers the address it was written with.
  private record Range(IpAddress address, Cidr cidr) {
    static Range parse(String text) {
      Cidr cidr = Cidr.parse(text);
      return new Range(Addresses.parse(text.substring(0, text.indexOf('/'))), cidr);
    }

    boolean contains(Range other) {
      return cidr.prefix() <= other.cidr.prefix() && cidr.contains(other.address);
    }
  }

  private Addresses() {}

  static void addTo(Functions functions) {
    Type<IpAddress> ip = Type.opaque("net.IP", IpAddress.class);
    Type<Range> cidr = Type.opaque("net.CIDR", Range.class);
    functions
        .reading("ip", "isIP", ip, Addresses::parse)
        .global(
            "ip.isCanonical", Type.STRING, Type.BOOL, text -> parse(text).toString().equals(text))
        .global("string", ip, Type.STRING, IpAddress::toString)
        .member("family", ip, Type.INT, address -> address.isV6() ? 6L : 4L)
        .member("isUnspecified", ip, Type.BOOL, address -> address.bits().signum() == 0)
        .member("isLoopback", ip, Type.BOOL, IpAddress::isLoopback)
        .member("isLinkLocalMulticast", ip, Type.BOOL, address -> address.inet().isMCLinkLocal())
        .member("isLinkLocalUnicast", ip, Type.BOOL, address -> address.inet().isLinkLocalAddress())
        .member("isGlobalUnicast", ip, Type.BOOL, Addresses::isGlobalUnicast)
        .reading("cidr", "isCIDR", cidr, Range::parse)
        .global("string", cidr, Type.STRING, range -> range.address() + "/" + range.cidr().prefix())
        .member(
            "containsIP", cidr, ip, Type.BOOL, (range, address) -> range.cidr().contains(address))
        .member(
            "containsIP",
            cidr,
            Type.STRING,
            Type.BOOL,
            (range, text) -> range.cidr().contains(parse(text)))
        .member("containsCIDR", cidr, cidr, Type.BOOL, Range::contains)
        .member(
            "containsCIDR",
            cidr,
            Type.STRING,
            Type.BOOL,
            (range, text) -> range.contains(Range.parse(text)))
        .member("ip", cidr, ip, Range::address)
        .member("masked", cidr, cidr, range -> new Range(range.cidr().network(), range.cidr()))
        .member("prefixLength", cidr, Type.INT, range -> (long) range.cidr().prefix());
  }

  private static IpAddress parse(String text) {
    IpAddress address = IpAddress.parse(text);
    if (!address.isV6() && text.contains(":")) {
      throw new IllegalArgumentException(
          "IPv4-mapped IPv6 address \"" + text + "\" is not allowed");
    }
    return address;
  }

  private static boolean isGlobalUnicast(IpAddress address) {
    var inet = address.inet();
    return !(inet.isAnyLocalAddress()
        || inet.isLoopbackAddress()
        || inet.isMulticastAddress()
        || inet.isLinkLocalAddress()
        || address.equals(IpAddress.ofV4(-1)));
  }
}
