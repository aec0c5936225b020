package kemudi.server.streams;

import java.util.List;
import java.util.Set;
import kemudi.model.client.ApiException;

/// The name in a proxy's URL: `NAME`, `NAME:PORT` or `SCHEME:NAME:PORT`.
///
/// @param port a number, a Service's name for a port, or ""
record ProxyName(String scheme, String name, String port) {
  /// `kind` is for the message, such as `pod`.
  static ProxyName parse(String kind, String text) {
    List<String> parts = List.of(text.split(":", -1));
    boolean hasScheme = parts.size() == 3;
    String scheme = hasScheme && !parts.getFirst().isEmpty() ? parts.getFirst() : "http";
    String name = parts.get(hasScheme ? 1 : 0);
    if (parts.size() > 3 || name.isEmpty() || !Set.of("http", "https").contains(scheme)) {
      throw ApiException.badRequest("invalid %s request \"%s\"".formatted(kind, text));
    }
    return new ProxyName(scheme, name, parts.size() == 1 ? "" : parts.getLast());
  }

  boolean hasNumber() {
    return port.matches("\\d{1,9}");
  }

  int number() {
    int number = hasNumber() ? Integer.parseInt(port) : 0;
    if (number < 1 || number > 65535) {
      throw ApiException.badRequest("port \"%s\" must be from 1 to 65535".formatted(port));
    }
    return number;
  }
}
