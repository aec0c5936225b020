package kemudi.node.registry.store;

import kemudi.node.registry.oci.RepositoryName;

/// A repository and the namespace that it belongs to, which is "" for a shared one.
public record Repository(RepositoryName name, String namespace) {
  public boolean isShared() {
    return namespace.isEmpty();
  }
}
