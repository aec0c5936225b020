package kemudi.server.http;

import java.io.IOException;
import kemudi.model.http.Exchange;
import kemudi.server.auth.User;

/// Answers some of the API port's URLs.
@FunctionalInterface
public interface Route {
  /// Answers and returns true, or returns false if the request is not for it. The user has been
  /// authenticated and may make this request. An `ApiException` becomes a `Status`.
  boolean answer(Exchange exchange, Target target, User user)
      throws IOException, InterruptedException;
}
