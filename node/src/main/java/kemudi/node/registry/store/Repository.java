package kemudi.node.registry.store;

import kemudi.node.registry.oci.RepositoryName;

/// A repository and the namespace that it belongs to, which is "" for a shared one.
///
/// @param namespaceUid tells that namespace from a later one of the same name
public record Repository(RepositoryName name, String namespace, String namespaceUid) {
  public static Repository shared(RepositoryName name) {
    return new Repository(name, "", "");
  }

  public boolean isShared() {
    return namespace.isEmpty();
  }
}
