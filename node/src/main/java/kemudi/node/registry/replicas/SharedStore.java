package kemudi.node.registry.replicas;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.node.registry.replicas.Inventory.Tagged;
import kemudi.node.registry.store.Collected;
import kemudi.node.registry.store.DiskStore;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Repository;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The images of several servers, as one of them serves them: names from the [Ledger], content from
/// its own disk.
public final class SharedStore implements ImageStore, Component {
  private static final Logger LOG = LoggerFactory.getLogger(SharedStore.class);
  private static final Duration TRY_AGAIN = Duration.ofSeconds(15);

  private final DiskStore disk;
  private final Ledger ledger;
  private final Peers peers;
  private final Replica replica;
  private final Informer<ConfigMap> pages;
  private final WorkQueue<RepositoryName> behind;
  private final Consumer<RepositoryName> onChange;

  /// `onChange` hears of each repository that any server changes, and must not block.
  public SharedStore(
      DiskStore disk,
      Client client,
      Peers peers,
      Timers timers,
      Consumer<RepositoryName> onChange) {
    this.disk = disk;
    this.ledger = new Ledger(client);
    this.peers = peers;
    this.replica = new Replica(disk, ledger, peers, timers);
    this.pages = new Informer<>(client, ConfigMap.TYPE, Ledger.ALL);
    this.behind = new WorkQueue<>("image replica", timers);
    this.onChange = onChange;
  }

  private SharedStore(SharedStore whole, Ledger ledger) {
    this.disk = whole.disk;
    this.ledger = ledger;
    this.peers = whole.peers;
    this.replica = whole.replica;
    this.pages = whole.pages;
    this.behind = whole.behind;
    this.onChange = whole.onChange;
  }

  /// A view of this store that edits the ledger through another client.
  public ImageStore through(Client writer) {
    return new SharedStore(this, new Ledger(writer));
  }

  /// The disk must be open.
  @Override
  public void start() {
    pages.onChange(
        page -> {
          RepositoryName name = Ledger.read(page).name();
          behind.add(name);
          onChange.accept(name);
        });
    pages.start();
    try {
      disk.repositories().forEach(repository -> behind.add(repository.name()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    behind.serve(
        2,
        name -> {
          try {
            replica.catchUp(name);
            return Next.DONE;
          } catch (IOException | RegistryError e) {
            LOG.warn("the images of {} are not all here yet: {}", name, e.getMessage());
            return Next.after(TRY_AGAIN);
          }
        });
  }

  /// Answers another server's call, and returns false if this is no such call.
  public boolean serveReplica(Exchange exchange) throws IOException {
    if (!exchange.path().startsWith(ReplicaDoor.PATHS)) {
      return false;
    }
    try {
      new ReplicaDoor(disk, replica).serve(exchange);
    } catch (RegistryError e) {
      exchange.send(e.status(), "application/json", JsonWriter.bytes(e.json()));
    }
    return true;
  }

  /// Returns once every listed image on this disk is on another server's too, which those that were
  /// pushed before the others joined may not be yet.
  public void handOver() throws IOException {
    for (Repository repository : disk.repositories()) {
      Inventory listed = replica.inventory(repository.name());
      Set<Digest> elsewhere = new HashSet<>(listed.manifests());
      disk.manifests(repository.name()).forEach(elsewhere::remove);
      peers.requireSecondCopy(listed.minus(elsewhere));
    }
  }

  @Override
  public List<Repository> repositories() throws IOException {
    Map<String, Repository> found = new TreeMap<>();
    disk.repositories().forEach(repository -> found.put(repository.name().text(), repository));
    ledger
        .all()
        .forEach(
            listed ->
                found.compute(
                    listed.name().text(), (_, _) -> listed.isEmpty() ? null : listed.owner()));
    return List.copyOf(found.values());
  }

  /// One that holds no manifest yet is known only where its blobs were uploaded.
  @Override
  public Optional<Repository> find(RepositoryName name) throws IOException {
    Optional<Repository> listed =
        ledger.find(name).filter(found -> !found.isEmpty()).map(Inventory::owner);
    return listed.isPresent() ? listed : disk.find(name);
  }

  private Inventory existing(RepositoryName name) throws IOException {
    Inventory listed = replica.inventory(name);
    if (listed.isEmpty() && disk.find(name).isEmpty()) {
      throw DiskStore.unknownRepository(name);
    }
    return listed;
  }

  @Override
  public Manifest manifest(RepositoryName name, Reference reference) throws IOException {
    Inventory listed = existing(name);
    Digest digest =
        listed.resolve(reference).orElseThrow(() -> DiskStore.unknownManifest(name, reference));
    replica.fetch(listed, digest);
    return disk.manifest(name, digest);
  }

  /// A client may have had the manifest from another server.
  @Override
  public long blobSize(RepositoryName name, Digest digest) throws IOException {
    try {
      return disk.blobSize(name, digest);
    } catch (RegistryError _) {
      replica.fetchAll(replica.inventory(name));
      return disk.blobSize(name, digest);
    }
  }

  @Override
  public List<String> tags(RepositoryName name) throws IOException {
    return existing(name).tags().stream().map(tagged -> tagged.tag().text()).sorted().toList();
  }

  @Override
  public List<Descriptor> referrers(RepositoryName name, Digest subject) throws IOException {
    Inventory listed = replica.catchUp(name);
    return disk.referrers(name, subject).stream()
        .filter(each -> listed.manifests().contains(each.digest()))
        .toList();
  }

  @Override
  public void putManifest(Repository repository, Manifest manifest, List<Tag> tags)
      throws IOException {
    Inventory before = replica.inventory(repository.name());
    Set<Digest> manifests = new HashSet<>(Set.of(manifest.digest()));
    for (Descriptor child : manifest.children()) {
      manifests.add(child.digest());
      if (before.manifests().contains(child.digest())) {
        replica.fetch(before, child.digest());
      }
    }
    Inventory pushed =
        new Inventory(
            repository,
            manifests,
            tags.stream().map(tag -> new Tagged(tag, manifest.digest())).toList());
    replica.expect(pushed);
    disk.putManifest(repository, manifest, tags);
    peers.requireSecondCopy(pushed);
    ledger.edit(
        before,
        listed -> {
          if (!listed.isEmpty() && !listed.owner().equals(repository)) {
            throw Code.DENIED.because(
                409, repository.name() + " got another owner during this request: push again");
          }
          // Other servers drop what is unlisted, and may have done so since they confirmed their
          // copy.
          if (manifests.stream()
              .anyMatch(
                  each ->
                      before.manifests().contains(each) && !listed.manifests().contains(each))) {
            throw Code.UNAVAILABLE.because(
                "the image was deleted during this request: push it again");
          }
          return listed.plus(pushed);
        });
    behind.add(repository.name()); // also if the ledger already said all of this
  }

  @Override
  public void deleteManifest(RepositoryName name, Reference reference) throws IOException {
    Inventory before = existing(name);
    if (before.resolve(reference).isEmpty()) {
      throw DiskStore.unknownManifest(name, reference);
    }
    ledger.edit(before, listed -> listed.minus(List.of(reference)));
    replica.prune(name);
  }

  @Override
  public void deleteRepository(Repository repository) throws IOException {
    Inventory before = replica.inventory(repository.name());
    if (!before.isEmpty()) {
      ledger.edit(
          before,
          listed -> listed.owner().equals(repository) ? Inventory.empty(repository) : listed);
    }
    disk.deleteRepository(repository);
  }

  @Override
  public void trimTags(RepositoryName name, int keep, BiPredicate<Tag, Digest> spare)
      throws IOException {
    ledger.edit(
        replica.inventory(name),
        listed ->
            listed.minus(
                listed.tags().reversed().stream()
                    .filter(tagged -> !tagged.tag().isAboutAnImage())
                    .skip(keep)
                    .filter(tagged -> !spare.test(tagged.tag(), tagged.digest()))
                    .map(Tagged::tag)
                    .toList()));
  }

  /// Only a disk that has everything can tell what no tag leads to. The other servers drop the
  /// manifests at once, and their content at their own next collection.
  @Override
  public Collected collectGarbage(Predicate<Digest> keepUntagged) throws IOException {
    List<Inventory> seen = new ArrayList<>();
    for (Repository repository : repositories()) {
      seen.add(replica.catchUp(repository.name()));
    }
    // A push or a copy that is under way moves the disk's tags, so only the ledger's can be
    // trusted.
    Set<Digest> tagged = new HashSet<>();
    seen.forEach(listed -> listed.tags().forEach(each -> tagged.add(each.digest())));
    Collected collected =
        disk.collectGarbage(keepUntagged.or(tagged::contains).or(replica::expects));
    for (Inventory before : seen) {
      Set<Digest> gone = new HashSet<>(before.manifests());
      disk.manifests(before.name()).forEach(gone::remove);
      if (!gone.isEmpty()) {
        // If it has changed meanwhile they may be wanted again, and are fetched back.
        ledger.edit(before, listed -> listed.equals(before) ? listed.minus(gone) : listed);
        behind.add(before.name());
      }
    }
    return collected;
  }

  @Override
  public long holdBlob(RepositoryName name, Digest digest) throws IOException {
    return disk.holdBlob(name, digest);
  }

  @Override
  public InputStream readBlob(RepositoryName name, Digest digest, long offset) throws IOException {
    return disk.readBlob(name, digest, offset);
  }

  @Override
  public boolean mountBlob(RepositoryName from, Repository to, Digest digest) throws IOException {
    return disk.mountBlob(from, to, digest);
  }

  @Override
  public void deleteBlob(RepositoryName name, Digest digest) throws IOException {
    disk.deleteBlob(name, digest);
  }

  @Override
  public String beginUpload(RepositoryName name) throws IOException {
    return disk.beginUpload(name);
  }

  @Override
  public long uploadSize(RepositoryName name, String id) throws IOException {
    return disk.uploadSize(name, id);
  }

  @Override
  public long appendUpload(
      RepositoryName name, String id, OptionalLong offset, OptionalLong length, InputStream content)
      throws IOException {
    return disk.appendUpload(name, id, offset, length, content);
  }

  @Override
  public void finishUpload(Repository repository, String id, Digest digest) throws IOException {
    disk.finishUpload(repository, id, digest);
  }

  @Override
  public void cancelUpload(RepositoryName name, String id) throws IOException {
    disk.cancelUpload(name, id);
  }

  @Override
  public void close() {
    pages.close();
    behind.close();
    peers.close();
  }
}
