package kemudi.app.dashboard;

import io.vertx.core.MultiMap;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.auth.Caller;
import kemudi.server.auth.User;
import kemudi.server.auth.session.SessionKey;
import kemudi.server.auth.session.Sessions;
import kemudi.server.traffic.AuditLog;

/// How a browser shows its session. It sends a cookie to every port of a host, a pod's node port
/// too, so the cookie is only half of the key. The other half is in the origin's own storage, and
/// no other site can make a browser send it.
record Gate(Sessions sessions, AuditLog audit) {
  static final String SECRET = "X-Kemudi-Secret";

  /// The port follows, so that clusters behind tunnels on one host keep their own.
  static final String COOKIE = "__Secure-kemudi-";

  private static final String PROTOCOLS = "Sec-WebSocket-Protocol";

  /// Browsers cannot set headers on a WebSocket, so they offer the secret as a subprotocol.
  private static final String SECRET_PROTOCOL = "secret.kemudi.";

  private static final int MOST_COOKIES = 32;
  private static final int LONGEST_SIGN_IN = 32 << 10;

  /// Finds the request's key, and takes it out so that nothing further on can pass it to a node.
  SessionKey take(Exchange exchange) {
    requireOwnOrigin(exchange);
    MultiMap headers = exchange.raw().headers();
    String secret = Upgrades.isAskedFor(exchange) ? takeOffered(exchange) : exchange.header(SECRET);
    // Another port of the host may have set more cookies of our name.
    Optional<SessionKey> key =
        items(exchange, "Cookie", ";")
            .filter(cookie -> cookie.startsWith(COOKIE))
            .limit(MOST_COOKIES)
            .map(cookie -> new SessionKey(cookie.substring(cookie.indexOf('=') + 1), secret))
            .filter(sessions::knows)
            .findFirst();
    headers.remove("Cookie").remove(SECRET);
    exchange.notes().put("kemudi.io/dashboard", key.map(Sessions::idOf).orElse("no session"));
    return key.orElseThrow(Sessions::ended);
  }

  Caller authenticate(Exchange exchange) {
    return sessions.holderOf(take(exchange));
  }

  /// Begins a session for the body's `code` or `token`.
  JsonObject signIn(Exchange exchange) throws IOException {
    requireOwnOrigin(exchange);
    JsonObject asked = Bodies.object(exchange, LONGEST_SIGN_IN);
    // A token that was pasted may have been wrapped, or copied with its header's first word.
    String token = asked.string("token").replaceAll("^\\s*Bearer\\s|[\\s\\uFEFF]", "");
    String code = asked.string("code").strip();
    if (token.isEmpty() == code.isEmpty()) {
      throw ApiException.badRequest("Give either a token or the code of a link.");
    }
    SessionKey key =
        code.isEmpty()
            ? sessions.beginWith(token, exchange.remoteAddress())
            : sessions.redeem(code, exchange.remoteAddress());
    User user = sessions.holderOf(key).user();
    audit.byBrowser(exchange, user, "create", "credentials", Sessions.idOf(key));
    setCookie(exchange, key.cookie(), Sessions.LIFE);
    return describe(user).with("secret", key.secret());
  }

  void signOut(Exchange exchange, SessionKey key, User user) {
    sessions.end(key);
    audit.byBrowser(exchange, user, "delete", "credentials", Sessions.idOf(key));
    setCookie(exchange, "", Duration.ZERO);
  }

  static JsonObject describe(User user) {
    return JsonObject.of("user", user.name())
        .with("groups", JsonArray.ofStrings(user.groups()))
        .with(
            "version",
            Objects.requireNonNullElse(
                Gate.class.getPackage().getImplementationVersion(), "unpackaged"));
  }

  /// SameSite does not tell ports apart. A browser names the origin of all but a plain read.
  private static void requireOwnOrigin(Exchange exchange) {
    String own = "https://" + exchange.raw().authority();
    String origin = exchange.header("Origin");
    boolean plainRead =
        Set.of("GET", "HEAD").contains(exchange.method()) && exchange.header("Upgrade").isEmpty();
    if (!(origin.isEmpty() ? plainRead : origin.equalsIgnoreCase(own))
        || !Set.of("", "same-origin").contains(exchange.header("Sec-Fetch-Site"))) {
      throw ApiException.of(
          403,
          "Forbidden",
          "Only the dashboard's own page, at "
              + own
              + ", may ask this. A proxy in between must pass on the Host header.");
    }
  }

  private static String takeOffered(Exchange exchange) {
    Map<Boolean, List<String>> offers =
        items(exchange, PROTOCOLS, ",")
            .collect(Collectors.partitioningBy(offer -> offer.startsWith(SECRET_PROTOCOL)));
    exchange
        .raw()
        .headers()
        .set(PROTOCOLS, String.join(",", offers.getOrDefault(false, List.of())));
    return offers.getOrDefault(true, List.of()).stream()
        .findFirst()
        .map(offer -> offer.substring(SECRET_PROTOCOL.length()))
        .orElse("");
  }

  private static Stream<String> items(Exchange exchange, String header, String separator) {
    return exchange.headers(header).stream()
        .flatMap(line -> Stream.of(line.split(separator, -1)))
        .map(String::strip);
  }

  private static void setCookie(Exchange exchange, String value, Duration life) {
    exchange.addHeader(
        "Set-Cookie",
        "%s%d=%s; Path=%s; Max-Age=%d; HttpOnly; Secure; SameSite=Strict"
            .formatted(
                COOKIE,
                Math.max(0, Objects.requireNonNull(exchange.raw().authority()).port()),
                value,
                Dashboard.CALLS,
                life.toSeconds()));
  }
}
