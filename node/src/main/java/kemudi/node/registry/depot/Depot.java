package kemudi.node.registry.depot;

import java.io.IOException;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.node.registry.access.Verdict;
import kemudi.node.registry.api.DistributionApi;
import kemudi.node.registry.api.Door;
import kemudi.node.registry.api.Visit;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;

/// The cluster's images, as one node reaches them.
public interface Depot {
  /// Answers a request of the Distribution API that a door has admitted.
  void serve(Exchange exchange, Visit visit) throws IOException;

  /// Throws an [IOException] or a [RegistryError] if that cannot be told now.
  Verdict verdict(String namespace, RepositoryName repository) throws IOException;

  /// A handler that serves those whom a door admits.
  default HttpListener.Handler behind(Door door) {
    return exchange -> {
      try {
        serve(exchange, door.admit(exchange));
      } catch (RegistryError e) {
        DistributionApi.refuse(exchange, e);
      }
    };
  }
}
