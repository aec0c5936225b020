package kemudi.node.registry.api;

import kemudi.model.http.Exchange;

/// One way into the registry, with its own rule for who may come in.
@FunctionalInterface
public interface Door {
  /// How a request came, or a [RegistryError] for one that may not come in at all.
  Visit admit(Exchange exchange);
}
