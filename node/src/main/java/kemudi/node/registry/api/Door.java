package kemudi.node.registry.api;

import kemudi.model.http.Exchange;
import kemudi.node.registry.access.Caller;

/// One way into the registry, with its own way of telling who came.
@FunctionalInterface
public interface Door {
  /// Who sent a request, or a [RegistryError] for one that may not come in at all.
  Caller admit(Exchange exchange);
}
