package kemudi.server.aggregation;

import io.vertx.core.MultiMap;
import io.vertx.core.net.NetSocket;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import kemudi.model.client.ApiException;
import kemudi.model.http.Duplex;
import kemudi.model.http.Exchange;
import kemudi.model.http.Futures;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Upgrades;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.server.auth.User;

/// Passes one request to a backend as its user, and the reply back as it comes.
record Relay(Backend backend, Exchange exchange, User user) {
  private static final int MOST_BODY_BYTES = 3 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /// Longer than clients let a watch run.
  private static final Duration STREAM_PATIENCE = Duration.ofHours(2);

  /// What belongs to one connection, or to the caller alone.
  private static final Set<String> NOT_PASSED =
      Set.of(
          "authorization",
          "connection",
          "content-length",
          "expect",
          "host",
          "keep-alive",
          "proxy-authenticate",
          "proxy-authorization",
          "proxy-connection",
          "te",
          "trailer",
          "transfer-encoding",
          "upgrade");

  void run(boolean watch) throws IOException, InterruptedException {
    MultiMap headers = FrontProxy.headersFor(user);
    passOn(exchange.raw().headers(), headers::add);
    headers.add("X-Forwarded-For", exchange.remoteAddress().toString());
    String query = exchange.raw().query();
    String target = exchange.path() + (query == null ? "" : "?" + query);
    if (Upgrades.isAskedFor(exchange)) {
      upgrade(target, headers);
      return;
    }
    byte[] body =
        exchange
            .body(MOST_BODY_BYTES)
            .orElseThrow(() -> ApiException.tooLarge("limit is " + MOST_BODY_BYTES));
    Duration patience =
        watch || exchange.parameters().containsKey("follow") ? STREAM_PATIENCE : PATIENCE;
    reply(
        reaching(
            () ->
                backend.call(
                    exchange.raw().method(),
                    target,
                    headers,
                    body.length == 0 ? null : body,
                    patience)));
  }

  private void upgrade(String target, MultiMap headers) throws IOException, InterruptedException {
    headers
        .add("Host", backend.authority())
        .add("Connection", "Upgrade")
        .add("Upgrade", exchange.header("Upgrade"));
    try (Lifecycle sockets = new Lifecycle()) {
      NetSocket far = reaching(() -> backend.connect(PATIENCE));
      sockets.own(() -> Futures.awaitQuietly(far.close()));
      Upgrades.Answer answer =
          reaching(() -> Upgrades.ask(far, exchange.method(), target, headers));
      if (answer.status() != 101) {
        reply(
            new HttpCaller.Reply(
                answer.status(),
                answer.headers(),
                new ByteArrayInputStream(answer.rest().getBytes())));
        return;
      }
      Upgrades.join(
          exchange, new Upgrades.Upgraded(answer.headers(), Duplex.of(far, answer.rest())));
    }
  }

  private void reply(HttpCaller.Reply reply) throws IOException {
    try (InputStream in = reply.body()) {
      if (reply.status() / 100 == 3 && !reply.header("Location").isEmpty()) {
        // A client would follow it with its credentials.
        throw ApiException.of(
            502,
            "BadGateway",
            "the backend attempted to redirect this request, which is not permitted");
      }
      passOn(reply.headers(), exchange::addHeader);
      if (reply.status() == 204 || reply.status() == 304 || exchange.method().equals("HEAD")) {
        exchange.send(reply.status());
        return;
      }
      exchange.onDisconnect(() -> abandon(in));
      String type = reply.header("Content-Type");
      OutputStream out =
          exchange.stream(reply.status(), type.isEmpty() ? "application/octet-stream" : type);
      byte[] piece = new byte[16 << 10];
      for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
        out.write(piece, 0, length);
        out.flush();
      }
    }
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
          String lower = name.toLowerCase(Locale.ROOT);
          if (!NOT_PASSED.contains(lower)
              && !lower.startsWith(":")
              && !lower.startsWith(FrontProxy.HEADER_PREFIX)) {
            to.accept(name, value);
          }
        });
  }

  @FunctionalInterface
  private interface Attempt<T> {
    T make() throws IOException;
  }

  private static <T> T reaching(Attempt<T> attempt) {
    try {
      return attempt.make();
    } catch (IOException e) {
      throw ApiException.unavailable("error trying to reach service: " + e.getMessage(), e);
    }
  }
}
