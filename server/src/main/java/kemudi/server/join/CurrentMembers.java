package kemudi.server.join;

import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.http.Exchange;
import kemudi.model.lifecycle.Problem;
import kemudi.server.auth.Authenticator;
import kemudi.server.auth.User;

/// Turns away the certificate of a node that has been removed.
public final class CurrentMembers implements Authenticator {
  private final Authenticator credentials;
  private final Client client;

  public CurrentMembers(Authenticator credentials, Client client) {
    this.credentials = credentials;
    this.client = client;
  }

  @Override
  public User authenticate(Exchange exchange) {
    User user = credentials.authenticate(exchange);
    try {
      Member.of(user.name(), user.groups()).ifPresent(member -> member.requireCurrent(client));
      return user;
    } catch (Problem removed) {
      throw ApiException.of(401, "Unauthorized", removed.getMessage());
    }
  }
}
