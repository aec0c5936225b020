package kemudi.node.registry.access;

import java.io.IOException;
import java.util.Set;
import java.util.function.IntSupplier;
import kemudi.model.client.Client;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.store.Collected;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Repository;

/// Decides what the cluster no longer needs of its images, and frees it.
///
/// @param keepLast how many tags each repository keeps; 0 for all
public record Housekeeping(ImageStore store, Client client, IntSupplier keepLast) {
  /// Manifests without a tag stay, unless a number of tags to keep is set.
  public Collected collect() throws IOException {
    return keepLast.getAsInt() == 0 ? store.collectGarbage(_ -> true) : collectUntagged(Set.of());
  }

  /// Also frees the manifests that no tag leads to, but for these and those that are in use.
  public Collected collectUntagged(Set<Digest> spared) throws IOException {
    InUse inUse = InUse.in(client);
    int keep = keepLast.getAsInt();
    if (keep > 0) {
      for (Repository repository : store.repositories()) {
        store.trimTags(
            repository.name(),
            keep,
            (tag, digest) ->
                inUse.digests().contains(digest)
                    || inUse.tags().contains(repository.name() + ":" + tag));
      }
    }
    return store.collectGarbage(
        digest -> spared.contains(digest) || inUse.digests().contains(digest));
  }
}
