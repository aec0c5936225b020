package kemudi.model.settings;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import kemudi.model.net.IpAddress;
import kemudi.model.value.NameRule;

/// Parses the settings whose values need no type of their own.
final class PlainValues {
  private PlainValues() {}

  static Optional<String> host(String text) {
    String host = text.strip().toLowerCase(Locale.ROOT);
    boolean isName = NameRule.DNS_SUBDOMAIN.accepts(host) && !host.matches("(.*\\.)?[0-9]+");
    if (!host.isEmpty() && !isName && IpAddress.tryParseV4(host).isEmpty()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is neither a host name nor an IPv4 address");
    }
    return Optional.of(host).filter(given -> !given.isEmpty());
  }

  static String domain(String text) {
    String domain = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^\\*?\\.", "");
    if (!NameRule.DNS_SUBDOMAIN.accepts(domain) || domain.matches("(.*\\.)?[0-9]+")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a domain, such as apps.example.com");
    }
    return domain;
  }

  static String folder(String text) {
    String path = text.strip();
    if (!path.isEmpty()
        && (!path.matches("/+[^/\\p{Cntrl}]\\P{Cntrl}*") || (path + "/").contains("/../"))) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not the full path of a folder, such as /mnt/volumes");
    }
    return path.replaceAll("/+$", "");
  }

  static Duration interval(String text) {
    String time = text.strip().toLowerCase(Locale.ROOT);
    return time.matches("0[dhms]?")
        ? Duration.ZERO
        : Lifetimes.tryParse(time)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "\"" + text + "\" is not a length of time, such as 30m, 6h or 1d"));
  }

  static int seconds(String text) {
    if (!text.strip().matches("[0-9]{1,4}s?")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a number of seconds from 0 to 9999");
    }
    return Integer.parseInt(text.strip().replace("s", ""));
  }
}
