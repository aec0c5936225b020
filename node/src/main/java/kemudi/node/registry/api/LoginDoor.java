package kemudi.node.registry.api;

import java.util.regex.Pattern;
import kemudi.model.http.Exchange;
import kemudi.model.net.Ports;
import kemudi.node.registry.oci.RegistryError;

/// Admits people and their tools: over TLS from anywhere, without it from loopback.
///
/// A client learns how to log in only from a 401 to its first request, `/v2/`. If that asked for
/// Basic, Docker would give up where it has no password, and shared images could not be pulled
/// without one. So it asks for a Bearer token, which [#TOKEN_PATH] gives to anyone: the cluster
/// token that came as the password, or a word that stands for no login. Basic is accepted on every
/// request as well.
public final class LoginDoor implements Door {
  static final String TOKEN_PATH = "/v2/token";
  private static final Pattern HOST = Pattern.compile("[\\w.:\\[\\]-]{1,300}");

  @Override
  public Visit admit(Exchange exchange) {
    boolean local = exchange.remoteAddress().inet().isLoopbackAddress();
    if (!local && !OptionalTls.isSecure(exchange)) {
      throw RegistryError.Code.DENIED.because(
          400,
          "plain HTTP is for loopback only: use https, and trust the cluster's certificate authority");
    }
    return new Visit(
        local ? Visit.Entrance.LOOPBACK : Visit.Entrance.NETWORK,
        exchange.header("Authorization"),
        challenge(exchange));
  }

  private static String challenge(Exchange exchange) {
    String asked = exchange.header("Host");
    String host = HOST.matcher(asked).matches() ? asked : "localhost:" + Ports.REGISTRY;
    boolean secure =
        OptionalTls.isSecure(exchange) || exchange.header("X-Forwarded-Proto").equals("https");
    return "Bearer realm=\""
        + (secure ? "https://" : "http://")
        + host
        + TOKEN_PATH
        + "\",service=\"kemudi\"";
  }
}
