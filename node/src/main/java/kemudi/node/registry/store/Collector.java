package kemudi.node.registry.store;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Tag;

/// One garbage collection, under the store's lock. Names go before the content that they name, so a
/// crash half way leaves only more garbage. A manifest that cannot be read ends it before any
/// content is deleted.
final class Collector {
  private final Contents contents;
  private final Holds holds;
  private final Predicate<Digest> keepUntagged;
  private final Set<Digest> used = new HashSet<>();
  private final Set<Digest> spared = new HashSet<>();
  private int manifestsRemoved;

  Collector(Contents contents, Holds holds, Predicate<Digest> keepUntagged) {
    this.contents = contents;
    this.holds = holds;
    this.keepUntagged = keepUntagged;
  }

  Collected collect(List<RepositoryFolder> repositories, long freedAlready) throws IOException {
    holds.dropExpired();
    for (RepositoryFolder repository : repositories) {
      prune(repository);
    }
    int blobs = 0;
    long freed = freedAlready;
    long sparedBytes = 0;
    for (Digest digest : contents.list()) {
      if (used.contains(digest)) {
        continue;
      }
      if (spared.contains(digest)) {
        sparedBytes += contents.size(digest);
      } else {
        blobs++;
        freed += contents.size(digest);
        Files.delete(contents.file(digest));
      }
    }
    return new Collected(manifestsRemoved, blobs, freed, sparedBytes);
  }

  private void prune(RepositoryFolder repository) throws IOException {
    Set<Digest> live = reachable(repository);
    used.addAll(live);
    for (Digest digest : repository.manifests()) {
      if (!live.contains(digest) && repository.removeManifest(digest)) {
        manifestsRemoved++;
      }
    }
    for (Digest digest : repository.blobs()) {
      if (live.contains(digest)) {
        continue;
      }
      if (holds.isHeld(repository.name(), digest)
          || holds.mayHaveLost(repository.blobAdded(digest))) {
        spared.add(digest);
      } else {
        repository.removeBlob(digest);
      }
    }
    if (repository.manifests().isEmpty() && repository.blobs().isEmpty()) {
      repository.delete();
    }
  }

  /// The manifests that are kept for their own sake, and all that they lead to: an index to its
  /// images, an image to its blobs and to the manifests that are about it.
  private Set<Digest> reachable(RepositoryFolder repository) throws IOException {
    Deque<Digest> pending = new ArrayDeque<>();
    for (Tag tag : repository.tags()) {
      repository.resolve(tag).ifPresent(pending::add);
    }
    Map<Digest, String> unread = new HashMap<>();
    Map<String, List<Digest>> referrers = new HashMap<>();
    for (Digest digest : repository.manifests()) {
      RepositoryFolder.Entry entry = repository.manifest(digest).orElseThrow();
      unread.put(digest, entry.mediaType());
      referrers.computeIfAbsent(entry.subject(), _ -> new ArrayList<>()).add(digest);
      if (keepUntagged.test(digest) || holds.isHeld(repository.name(), digest)) {
        pending.add(digest);
      }
    }
    Set<Digest> live = new HashSet<>();
    for (Digest digest = pending.poll(); digest != null; digest = pending.poll()) {
      String mediaType = unread.remove(digest);
      if (mediaType != null) {
        Manifest manifest = contents.manifest(digest, mediaType);
        live.add(digest);
        manifest.blobs().forEach(blob -> live.add(blob.digest()));
        manifest.children().forEach(child -> pending.add(child.digest()));
        pending.addAll(referrers.getOrDefault(digest.toString(), List.of()));
      }
    }
    return live;
  }
}
