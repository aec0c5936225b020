package kemudi.server.join;

import io.vertx.core.http.HttpConnection;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.http.Exchange;
import kemudi.model.lifecycle.Problem;
import kemudi.server.auth.Authenticator;
import kemudi.server.auth.Caller;
import kemudi.server.auth.User;

/// Turns away the certificate of a node that has been removed, and ends its connections: a watch is
/// authorized only when it begins, and would go on showing Secrets.
public final class CurrentMembers implements Authenticator {
  private final Authenticator credentials;
  private final Client client;

  /// The uid of the Node at the other end of each. A closed one drops out by itself.
  private final Map<HttpConnection, String> connections = new WeakHashMap<>();

  public CurrentMembers(Authenticator credentials, Client client, Informer<Node> nodes) {
    this.credentials = credentials;
    this.client = client;
    nodes.onEvent(
        (before, after) -> {
          if (before != null && after == null) {
            connectionsOf(before.uid()).forEach(HttpConnection::close);
          }
        });
  }

  @Override
  public Caller authenticate(Exchange exchange) {
    Caller caller = credentials.authenticate(exchange);
    User user = caller.user();
    Member.of(user.name(), user.groups()).ifPresent(member -> admit(member, exchange));
    return caller;
  }

  /// Whether this is the user of a node that has been removed.
  public static boolean isRemoved(User user, Client client) {
    return Member.of(user.name(), user.groups())
        .filter(member -> !member.isCurrent(client))
        .isPresent();
  }

  private void admit(Member member, Exchange exchange) {
    synchronized (connections) { // before the check, so that no removal can fall between the two
      connections.put(exchange.raw().connection(), member.uid());
    }
    try {
      member.requireCurrent(client);
    } catch (Problem removed) {
      throw ApiException.of(401, "Unauthorized", removed.getMessage());
    }
  }

  private List<HttpConnection> connectionsOf(String uid) {
    synchronized (connections) {
      return connections.entrySet().stream()
          .filter(entry -> entry.getValue().equals(uid))
          .map(Map.Entry::getKey)
          .toList();
    }
  }
}
