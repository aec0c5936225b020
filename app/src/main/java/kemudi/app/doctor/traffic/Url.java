package kemudi.app.doctor.traffic;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.net.PortRange;
import kemudi.model.net.Ports;
import kemudi.model.probe.LookupProbe;

/// A URL as far as it decides where a request goes.
///
/// @param host a name in lower case, or an IPv4 address
public record Url(String host, int port, String path) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:([a-z][a-z0-9+.-]*)://)?(?:[^/?#]*@)?([^/?#:]+)(?::(\\d{1,5}))?(/[^?#]*)?(?:[?#].*)?",
          Pattern.CASE_INSENSITIVE);

  /// Takes `SCHEME://HOST[:PORT][/PATH]`, and `HOST:PORT`. A login or a query in it is dropped, so
  /// that it is neither sent nor printed.
  public static Optional<Url> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String host = parts.group(2).toLowerCase(Locale.ROOT);
    int port =
        parts.group(3) != null
            ? Integer.parseInt(parts.group(3))
            : switch (String.valueOf(parts.group(1)).toLowerCase(Locale.ROOT)) {
              case "http", "ws" -> Ports.HTTP;
              case "https", "wss" -> Ports.HTTPS;
              default -> 0;
            };
    return Optional.of(new Url(host, port, Objects.requireNonNullElse(parts.group(4), "/")))
        .filter(url -> PortRange.ALL.contains(port) && LookupProbe.isName(url.name()));
  }

  /// The host without a final dot.
  String name() {
    return host.replaceFirst("\\.$", "");
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
