package kemudi.server.auth;

import kemudi.model.http.Exchange;

/// Tells who sent a request.
@FunctionalInterface
public interface Authenticator {
  /// The user as whom the request acts: [User#ANONYMOUS] if it has no credential. Throws a 401 for
  /// a credential that is no good.
  User authenticate(Exchange exchange);
}
