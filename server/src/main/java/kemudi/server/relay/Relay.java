package kemudi.server.relay;

import io.vertx.core.MultiMap;
import io.vertx.core.net.NetSocket;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import kemudi.model.client.ApiException;
import kemudi.model.http.Duplex;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Upgrades;

/// Carries one exchange to another server.
///
/// @param amend sees each reply but a 101 before the client does
public record Relay(Exchange exchange, Amendment amend) {
  /// What belongs to one connection, or to the caller alone.
  private static final Pattern NOT_PASSED =
      Pattern.compile(
          ":.*|authorization|connection|content-length|expect|host|impersonate-.*|keep-alive|proxy-.*"
              + "|te|trailer|transfer-encoding|upgrade|x-remote-.*",
          Pattern.CASE_INSENSITIVE);

  /// What would let the other server act on a browser in the name of the API's host, which is the
  /// dashboard's too, or see what a browser keeps for that.
  private static final Pattern BROWSER_STATE =
      Pattern.compile(
          "cookie|set-cookie2?|alt-svc|clear-site-data|nel|report-to|service-worker-allowed"
              + "|strict-transport-security",
          Pattern.CASE_INSENSITIVE);

  private static final String POLICY = "Content-Security-Policy";

  /// Has a browser show the reply in an origin of its own, without scripts. A policy that the other
  /// server adds can only narrow this one.
  public static void sandbox(Exchange exchange) {
    if (!exchange.raw().response().headers().contains(POLICY)) {
      exchange
          .addHeader(POLICY, "sandbox allow-forms")
          .addHeader("X-Content-Type-Options", "nosniff");
    }
  }

  /// Changes a reply, or throws an [ApiException] to refuse it.
  @FunctionalInterface
  public interface Amendment {
    HttpCaller.Reply apply(HttpCaller.Reply reply) throws IOException;
  }

  /// Reaches for the other server. A failure becomes a 503.
  @FunctionalInterface
  public interface Attempt<T> {
    T make() throws IOException;
  }

  /// The request's headers that the other server may see.
  public MultiMap headers() {
    if (!exchange.header("Service-Worker").isEmpty()) {
      throw ApiException.of(
          403, "Forbidden", "a service worker cannot be installed through the API");
    }
    MultiMap headers = MultiMap.caseInsensitiveMultiMap();
    passOn(exchange.raw().headers(), headers::add);
    return headers.add("X-Forwarded-For", exchange.remoteAddress().toString());
  }

  /// A path with the request's query.
  public String withQuery(String path) {
    String query = exchange.raw().query();
    String target = query == null ? path : path + "?" + query;
    if (target.chars().anyMatch(each -> each <= ' ')) { // HTTP/2 can carry what HTTP/1 cannot
      throw ApiException.badRequest("the URL has a space or a control character");
    }
    return target;
  }

  /// Copies the reply to a call to the client as it comes.
  public void call(Attempt<HttpCaller.Reply> call) throws IOException {
    HttpCaller.Reply reply = reaching(call);
    try (InputStream in = reply.body()) {
      exchange.onDisconnect(() -> abandon(in));
      send(amend.apply(reply));
    }
  }

  /// Asks for the client's upgrade on a new connection, and joins the two if it is granted.
  public void upgrade(Attempt<NetSocket> connect, String target, MultiMap headers)
      throws IOException {
    headers.add("Connection", "Upgrade").add("Upgrade", exchange.header("Upgrade"));
    NetSocket far = reaching(connect);
    try {
      Upgrades.Answer answer =
          reaching(() -> Upgrades.ask(far, exchange.method(), target, headers));
      if (answer.status() == 101) {
        List.copyOf(answer.headers().names()).stream()
            .filter(BROWSER_STATE.asMatchPredicate())
            .forEach(answer.headers()::remove);
        Upgrades.join(
            exchange, new Upgrades.Upgraded(answer.headers(), Duplex.of(far, answer.rest())));
      } else {
        var body = new ByteArrayInputStream(answer.rest().getBytes());
        send(amend.apply(new HttpCaller.Reply(answer.status(), answer.headers(), body)));
      }
    } finally {
      far.close().onFailure(_ -> {});
    }
  }

  private void send(HttpCaller.Reply reply) throws IOException {
    sandbox(exchange);
    passOn(reply.headers(), exchange::addHeader);
    if (reply.status() == 204 || reply.status() == 304 || exchange.method().equals("HEAD")) {
      exchange.send(reply.status());
      return;
    }
    String type = reply.header("Content-Type");
    Duplex.copy(
        reply.body(),
        exchange.stream(reply.status(), type.isEmpty() ? "application/octet-stream" : type));
  }

  private static void abandon(InputStream reply) {
    try {
      reply.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void passOn(MultiMap headers, BiConsumer<String, String> to) {
    headers.forEach(
        (name, value) -> {
          if (!NOT_PASSED.matcher(name).matches() && !BROWSER_STATE.matcher(name).matches()) {
            to.accept(name, value);
          }
        });
  }

  private static <T> T reaching(Attempt<T> attempt) {
    try {
      return attempt.make();
    } catch (IOException e) {
      throw ApiException.unavailable("error trying to reach service: " + e.getMessage(), e);
    }
  }
}
