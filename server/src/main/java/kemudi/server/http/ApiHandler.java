package kemudi.server.http;

import java.io.IOException;
import java.util.List;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Stopped;
import kemudi.server.api.Api;
import kemudi.server.auth.Authenticator;
import kemudi.server.auth.User;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Authenticates and authorizes every request on the API's port, before its body is read, and then
/// offers it to each route in turn.
public final class ApiHandler implements HttpListener.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(ApiHandler.class);

  private final Api api;
  private final Authenticator authenticator;
  private final List<Route> routes;

  public ApiHandler(Api api, Authenticator authenticator, List<Route> routes) {
    this.api = api;
    this.authenticator = authenticator;
    this.routes = routes;
  }

  @Override
  public void handle(Exchange exchange) throws IOException, InterruptedException {
    try {
      User user = authenticator.authenticate(exchange);
      Target target = Target.of(exchange);
      api.authorize(user, target.access(exchange));
      target.sessionAccess(exchange).ifPresent(access -> api.authorize(user, access));
      for (Route route : routes) {
        if (route.answer(exchange, target, user)) {
          return;
        }
      }
      throw ApiException.noSuchPath();
    } catch (ApiException e) {
      refuse(exchange, e);
    } catch (Stopped e) {
      throw e;
    } catch (RuntimeException e) {
      LOG.error("{} {} failed", exchange.method(), exchange.path(), e);
      refuse(exchange, ApiException.internal(e + "; the server's log has more"));
    }
  }

  private static void refuse(Exchange exchange, ApiException refusal) throws IOException {
    if (exchange.hasReplied()) {
      throw new IOException("the reply had begun", refusal);
    }
    int retryAfter = refusal.status().detailsOrEmpty().retryAfterSeconds();
    if (retryAfter > 0) {
      exchange.addHeader("Retry-After", Integer.toString(retryAfter));
    }
    Replies.json(exchange, refusal.code(), refusal.status().json());
  }
}
