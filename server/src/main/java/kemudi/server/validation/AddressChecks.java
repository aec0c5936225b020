package kemudi.server.validation;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// Checks IP addresses and ranges in the older fields of the API, which put up with leading zeros
/// and warn of them.
public final class AddressChecks {
  private static final Pattern LEADING_ZEROS =
      Pattern.compile("(?<=^|[./]|:(?=\\d+\\.))0+(?=\\d+(?:[./]|$))");

  private AddressChecks() {}

  /// The address that a text in such a field stands for.
  public static Optional<IpAddress> parse(String text) {
    return IpAddress.tryParse(withoutLeadingZeros(text));
  }

  public static Optional<Cidr> parseRange(String text) {
    return Cidr.tryParse(withoutLeadingZeros(text));
  }

  public static boolean address(String text, FieldErrors errors) {
    return errors.require(
        parse(text).isPresent(),
        text,
        "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)");
  }

  public static boolean range(String text, FieldErrors errors) {
    return errors.require(
        parseRange(text).isPresent(),
        text,
        "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
  }

  /// An address that means the same on every machine, so that traffic may be sent to it.
  public static void routable(String text, FieldErrors errors) {
    if (address(text, errors)) {
      InetAddress address = parse(text).orElseThrow().inet();
      errors.require(!address.isAnyLocalAddress(), text, "may not be unspecified (" + text + ")");
      errors.require(
          !address.isLoopbackAddress(),
          text,
          "may not be in the loopback range (127.0.0.0/8, ::1/128)");
      errors.require(
          !address.isLinkLocalAddress(),
          text,
          "may not be in the link-local range (169.254.0.0/16, fe80::/10)");
      errors.require(
          !address.isMCLinkLocal(),
          text,
          "may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)");
    }
  }

  /// Whether a list holds at most one address of each family.
  public static boolean isOnePerFamily(List<IpAddress> addresses) {
    return addresses.stream().map(IpAddress::isV6).distinct().count() == addresses.size();
  }

  /// The warning for an address that is valid but not written in the usual way.
  public static Optional<String> addressWarning(String path, String text) {
    return parse(text)
        .filter(address -> !address.toString().equals(text))
        .map(
            address ->
                address.isV6()
                    ? "%s: IPv6 address \"%s\" should be in RFC 5952 canonical format (\"%s\")"
                        .formatted(path, text, address)
                    : "%s: non-standard IP address \"%s\" will be considered invalid in a future Kubernetes release: use \"%s\""
                        .formatted(path, text, address));
  }

  public static Optional<String> rangeWarning(String path, String text) {
    return parseRange(text)
        .filter(range -> !range.toString().equals(text))
        .map(
            range -> {
              IpAddress address = parse(text.substring(0, text.indexOf('/'))).orElseThrow();
              if (!address.equals(range.network())) {
                return "%s: CIDR value \"%s\" is ambiguous in this context (should be \"%s\" or \"%s/%d\"?)"
                    .formatted(path, text, range, address, address.width());
              }
              return address.isV6()
                  ? "%s: IPv6 CIDR value \"%s\" should be in RFC 5952 canonical format (\"%s\")"
                      .formatted(path, text, range)
                  : "%s: non-standard CIDR value \"%s\" will be considered invalid in a future Kubernetes release: use \"%s\""
                      .formatted(path, text, range);
            });
  }

  private static String withoutLeadingZeros(String text) {
    return text.length() > 128 ? text : LEADING_ZEROS.matcher(text).replaceAll("");
  }
}
