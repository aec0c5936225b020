package kemudi.server.auth;

import kemudi.model.http.Exchange;

/// Tells who sent a request.
@FunctionalInterface
public interface Authenticator {
  /// The user as whom the request acts: [Caller#ANONYMOUS] if it has no credential. Throws a 401
  /// for a credential that is no good.
  Caller authenticate(Exchange exchange);
}
