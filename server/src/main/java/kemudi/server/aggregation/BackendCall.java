package kemudi.server.aggregation;

import io.vertx.core.MultiMap;
import java.io.IOException;
import java.time.Duration;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Upgrades;
import kemudi.server.auth.User;
import kemudi.server.relay.Relay;

/// Passes one request to a backend as its user, and the reply back as it comes.
record BackendCall(Backend backend, Exchange exchange, User user) {
  private static final int MOST_BODY_BYTES = 3 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /// Longer than clients let a watch run.
  private static final Duration STREAM_PATIENCE = Duration.ofHours(2);

  void run(boolean watch) throws IOException {
    Relay relay = new Relay(exchange, BackendCall::unlessRedirect);
    MultiMap headers = FrontProxy.headersFor(user).addAll(relay.headers());
    String target = relay.withQuery(exchange.path());
    if (Upgrades.isAskedFor(exchange)) {
      relay.upgrade(
          () -> backend.connect(PATIENCE), target, headers.add("Host", backend.authority()));
      return;
    }
    byte[] body =
        exchange
            .body(MOST_BODY_BYTES)
            .orElseThrow(() -> ApiException.tooLarge("limit is " + MOST_BODY_BYTES));
    Duration patience =
        watch || exchange.parameters().containsKey("follow") ? STREAM_PATIENCE : PATIENCE;
    relay.call(
        () ->
            backend.call(
                exchange.raw().method(),
                target,
                headers,
                body.length == 0 ? null : body,
                patience));
  }

  /// A client would follow a redirect with its credentials.
  private static HttpCaller.Reply unlessRedirect(HttpCaller.Reply reply) {
    if (reply.status() / 100 == 3 && !reply.header("Location").isEmpty()) {
      throw ApiException.of(
          502,
          "BadGateway",
          "the backend attempted to redirect this request, which is not permitted");
    }
    return reply;
  }
}
