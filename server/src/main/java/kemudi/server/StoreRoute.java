package kemudi.server;

import java.util.Optional;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.lifecycle.Problem;
import kemudi.model.probe.StoreReport;
import kemudi.server.auth.User;
import kemudi.server.etcd.EtcdFailure;
import kemudi.server.http.Replies;
import kemudi.server.http.Route;
import kemudi.server.http.Target;

/// Tells `kemudi doctor` how the store fares. It is no part of `/readyz`, by which a balancer would
/// drop a sound server because another is away.
record StoreRoute(Optional<Fellowship> fellowship) implements Route {
  @Override
  public boolean answer(Exchange exchange, Target target, User user) {
    if (!target.path().equals(StoreReport.PATH)) {
      return false;
    }
    try {
      Replies.json(
          exchange, 200, fellowship.map(Fellowship::report).orElse(StoreReport.SQLITE).json());
      return true;
    } catch (Problem | EtcdFailure e) {
      throw ApiException.unavailable(String.valueOf(e.getMessage()), e);
    }
  }
}
