package kemudi.node.registry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.http.Exchange;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.oci.RegistryError;

/// How a request reached a node. It travels with the request to the server, which decides.
///
/// @param authorization the client's header of that name, or ""
/// @param challenge the `WWW-Authenticate` header for a 401, which leads back by the way that the
///   client came
public record Visit(Entrance entrance, String authorization, String challenge) {
  static final String NO_LOGIN = "anonymous";
  private static final String ENTRANCE = "X-Kemudi-Entrance";
  private static final String LOGIN = "X-Kemudi-Login";
  private static final String CHALLENGE = "X-Kemudi-Challenge";

  public static final Visit OF_RUNTIME = new Visit(Entrance.RUNTIME, "", "");

  /// That of a caller whom the API has already named.
  public static final Visit AT_API = new Visit(Entrance.NETWORK, "", "");

  public enum Entrance {
    RUNTIME,
    LOOPBACK,
    NETWORK
  }

  public Map<String, String> headers() {
    return Map.of(ENTRANCE, entrance.name(), LOGIN, authorization, CHALLENGE, challenge);
  }

  /// Reads what [#headers] wrote. Believe it only of a node.
  public static Optional<Visit> relayedIn(Exchange exchange) {
    return Stream.of(Entrance.values())
        .filter(entrance -> entrance.name().equals(exchange.header(ENTRANCE)))
        .findFirst()
        .map(entrance -> new Visit(entrance, exchange.header(LOGIN), exchange.header(CHALLENGE)));
  }

  public Caller caller(Access access) {
    if (entrance == Entrance.RUNTIME) {
      return new Caller.ContainerRuntime();
    }
    String token = token();
    return token.equals(NO_LOGIN)
        ? new Caller.Anonymous(entrance == Entrance.LOOPBACK)
        : access.logIn(token);
  }

  /// What to show as a Bearer token from now on.
  String token() {
    String[] words = authorization.strip().split(" +", 2);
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
      throw RegistryError.Code.UNAUTHORIZED.because(
          "the Basic credentials are not base64: log in again");
    }
  }
}
