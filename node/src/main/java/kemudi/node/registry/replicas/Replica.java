package kemudi.node.registry.replicas;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import kemudi.model.lifecycle.Timers;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.replicas.Inventory.Tagged;
import kemudi.node.registry.store.DiskStore;
import kemudi.node.registry.store.Repository;

/// Brings this server's disk in line with the ledger.
final class Replica {
  /// How long a manifest may be on disk without being listed, as it is during its push.
  private static final Duration TO_BE_LISTED = Duration.ofHours(1);

  private record Expected(RepositoryName repository, Digest manifest) {}

  private final DiskStore disk;
  private final Ledger ledger;
  private final Peers peers;
  private final Timers timers;
  private final Map<Expected, Duration> expected = new ConcurrentHashMap<>();

  /// Those who want the same image wait for one copy of it.
  private final Map<Expected, ReentrantLock> fetching = new ConcurrentHashMap<>();

  Replica(DiskStore disk, Ledger ledger, Peers peers, Timers timers) {
    this.disk = disk;
    this.ledger = ledger;
    this.peers = peers;
    this.timers = timers;
  }

  /// Keeps the manifests of a push on disk until the ledger has them.
  synchronized void expect(Inventory pushed) {
    pushed
        .manifests()
        .forEach(digest -> expected.put(new Expected(pushed.name(), digest), timers.elapsed()));
  }

  boolean expects(Digest digest) {
    return expected.keySet().stream().anyMatch(each -> each.manifest().equals(digest));
  }

  /// What the ledger says, or if it has never heard of the repository, what this disk has: images
  /// that were restored from a backup are listed that way.
  Inventory inventory(RepositoryName name) throws IOException {
    Optional<Inventory> listed = ledger.find(name);
    if (listed.isPresent()) {
      return listed.get();
    }
    Inventory here = onDisk(name);
    return here.minus(
        here.manifests().stream()
            .filter(digest -> expected.containsKey(new Expected(name, digest)))
            .toList());
  }

  Inventory onDisk(RepositoryName name) throws IOException {
    Optional<Repository> owner = disk.find(name);
    if (owner.isEmpty()) {
      return Inventory.empty(Repository.shared(name));
    }
    List<Tagged> tags = new ArrayList<>();
    disk.tagsByAge(name).reversed().forEach((tag, digest) -> tags.add(new Tagged(tag, digest)));
    return new Inventory(owner.get(), Set.copyOf(disk.manifests(name)), tags);
  }

  /// Returns the inventory that the disk now matches.
  Inventory catchUp(RepositoryName name) throws IOException {
    Inventory wanted = prune(name);
    if (!wanted.isEmpty() && ledger.find(name).isEmpty()) {
      ledger.edit(wanted, listed -> listed);
    }
    fetchAll(wanted);
    return wanted;
  }

  /// Takes from the disk what is no longer listed, and moves its tags. One at a time, so that an
  /// older inventory never undoes a newer one.
  synchronized Inventory prune(RepositoryName name) throws IOException {
    Inventory wanted = inventory(name);
    Inventory here = onDisk(name);
    expected.values().removeIf(since -> timers.elapsed().minus(since).compareTo(TO_BE_LISTED) > 0);
    wanted.manifests().forEach(digest -> expected.remove(new Expected(name, digest)));
    for (Digest digest : here.manifests()) {
      if (!wanted.manifests().contains(digest)
          && !expected.containsKey(new Expected(name, digest))) {
        disk.deleteManifest(name, digest);
      }
    }
    here = onDisk(name);
    for (Tagged tagged : here.tags()) {
      if (wanted.resolve(tagged.tag()).isEmpty()) {
        disk.deleteManifest(name, tagged.tag());
      }
    }
    Set<Tagged> right = Set.copyOf(here.tags());
    for (Tagged tagged : wanted.tags()) {
      if (here.owner().equals(wanted.owner())
          && here.manifests().contains(tagged.digest())
          && !right.contains(tagged)) {
        disk.putManifest(
            wanted.owner(), disk.manifest(name, tagged.digest()), List.of(tagged.tag()));
      }
    }
    return wanted;
  }

  /// One image that nobody can give does not hold back the others.
  void fetchAll(Inventory wanted) throws IOException {
    List<RegistryError> failures = new ArrayList<>();
    for (Digest digest : wanted.manifests()) {
      try {
        fetch(wanted, digest);
      } catch (RegistryError e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  /// Returns once the disk has a manifest and all that it leads to.
  void fetch(Inventory wanted, Digest digest) throws IOException {
    if (holds(wanted.owner(), digest)) {
      return;
    }
    Expected key = new Expected(wanted.name(), digest);
    ReentrantLock turn = fetching.computeIfAbsent(key, _ -> new ReentrantLock());
    turn.lock();
    try {
      if (!holds(wanted.owner(), digest)) {
        copy(wanted, digest);
      }
    } finally {
      fetching.remove(key, turn);
      turn.unlock();
    }
  }

  private boolean holds(Repository owner, Digest digest) throws IOException {
    return disk.find(owner.name()).equals(Optional.of(owner))
        && disk.hasManifest(owner.name(), digest);
  }

  private void copy(Inventory wanted, Digest digest) throws IOException {
    Repository owner = wanted.owner();
    Optional<Repository> earlier = disk.find(owner.name()).filter(found -> !found.equals(owner));
    if (earlier.isPresent()) {
      disk.deleteRepository(earlier.get());
    }
    Manifest manifest = peers.manifest(owner.name(), digest);
    for (Descriptor child : manifest.children()) {
      fetch(wanted, child.digest());
    }
    for (Descriptor blob : manifest.blobs()) {
      if (!blob.isForeign() && !disk.adoptBlob(owner, blob.digest())) {
        peers.blob(owner.name(), blob.digest(), reply -> receive(owner, blob, reply.body()));
      }
    }
    disk.putManifest(owner, manifest, wanted.tagsOf(digest));
  }

  private long receive(Repository owner, Descriptor blob, InputStream content) throws IOException {
    String upload = disk.beginUpload(owner.name());
    long size;
    try {
      size =
          disk.appendUpload(
              owner.name(), upload, OptionalLong.empty(), OptionalLong.of(blob.size()), content);
    } catch (IOException e) {
      disk.cancelUpload(owner.name(), upload);
      throw e;
    }
    disk.finishUpload(owner, upload, blob.digest());
    return size;
  }
}
