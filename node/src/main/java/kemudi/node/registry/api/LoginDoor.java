package kemudi.node.registry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import kemudi.model.http.Exchange;
import kemudi.model.net.Ports;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.oci.RegistryError.Code;

/// Admits people and their tools: over TLS from anywhere, without it from loopback.
///
/// A client learns how to log in only from a 401 to its first request, `/v2/`. If that asked for
/// Basic, Docker would give up where it has no password, and shared images could not be pulled
/// without one. So it asks for a Bearer token, which [#TOKEN_PATH] gives to anyone: the cluster
/// token that came as the password, or a word that stands for no login. Basic is accepted on every
/// request as well.
public final class LoginDoor implements Door {
  static final String TOKEN_PATH = "/v2/token";

  private static final String NO_LOGIN = "anonymous";
  private static final Pattern HOST = Pattern.compile("[\\w.:\\[\\]-]{1,300}");

  private final Access access;

  public LoginDoor(Access access) {
    this.access = access;
  }

  @Override
  public Caller admit(Exchange exchange) {
    boolean local = exchange.remoteAddress().inet().isLoopbackAddress();
    if (!local && !OptionalTls.isSecure(exchange)) {
      throw Code.DENIED.because(
          400,
          "plain HTTP is for loopback only: use https, and trust the cluster's certificate authority");
    }
    String token = token(exchange);
    return token.equals(NO_LOGIN) ? new Caller.Anonymous(local) : access.logIn(token);
  }

  /// What to show as a Bearer token from now on.
  static String token(Exchange exchange) {
    String[] words = exchange.header("Authorization").strip().split(" +", 2);
    String token =
        words.length < 2
            ? ""
            : switch (words[0].toLowerCase(Locale.ROOT)) {
              case "bearer" -> words[1];
              case "basic" -> password(words[1]);
              default -> "";
            };
    return token.isEmpty() ? NO_LOGIN : token;
  }

  private static String password(String encoded) {
    try {
      String pair = new String(Base64.getDecoder().decode(encoded), UTF_8);
      return pair.substring(pair.indexOf(':') + 1).strip();
    } catch (IllegalArgumentException _) {
      throw Code.UNAUTHORIZED.because("the Basic credentials are not base64: log in again");
    }
  }

  /// The `WWW-Authenticate` header, which leads back by the way that the client came.
  static String challenge(Exchange exchange) {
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
