package kemudi.node.registry.depot;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import kemudi.model.api.authentication.UserInfo;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.http.Exchange;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Timers;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.access.Housekeeping;
import kemudi.node.registry.access.Verdict;
import kemudi.node.registry.api.DistributionApi;
import kemudi.node.registry.api.Visit;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.replicas.Peers;
import kemudi.node.registry.replicas.SharedStore;
import kemudi.node.registry.store.DiskStore;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Limits;
import kemudi.node.registry.store.Repository;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The images on a server's disk. It runs on every server, also on one that is no node.
public final class LocalDepot implements Depot, Component {
  /// The code of the problem of a server that may hold the only copy of an image.
  public static final String NOT_HANDED_OVER = "images-not-copied";

  private static final Logger LOG = LoggerFactory.getLogger(LocalDepot.class);
  private static final Duration COLLECT_EVERY = Duration.ofHours(1);
  private static final Duration AFTER_PUSH = Duration.ofSeconds(10);

  private enum Chore {
    ANNOUNCE,
    ORPHANS,
    GARBAGE
  }

  private final DiskStore disk;
  private final Optional<SharedStore> shared;
  private final ImageStore store;
  private final Access access;
  private final Informers informers;
  private final Informer<ConfigMap> settings;
  private final Housekeeping housekeeping;
  private final DistributionApi api;
  private final WorkQueue<Chore> chores;
  private final List<Consumer<RepositoryName>> listeners = new CopyOnWriteArrayList<>();
  private final CountDownLatch opened = new CountDownLatch(1);
  private volatile BiConsumer<Exchange, Caller> witness = (_, _) -> {};

  /// The client must be allowed to review tokens and access, and to read all workloads.
  public LocalDepot(Layout layout, Client client, Timers timers) {
    this(layout, client, timers, Optional.empty());
  }

  /// Takes the other servers, in a cluster that can have any.
  public LocalDepot(Layout layout, Client client, Timers timers, Optional<Peers> peers) {
    this.informers = new Informers(client);
    this.settings = Settings.informer(informers);
    this.disk = new DiskStore(layout.data().resolve("registry"), Limits.DEFAULT, timers);
    this.shared =
        peers.map(others -> new SharedStore(disk, client, others, timers, this::announce));
    this.store = shared.isPresent() ? shared.get() : disk;
    this.access = new Access(store, client, timers);
    this.housekeeping = new Housekeeping(store, client, this::keepLast);
    this.api =
        new DistributionApi(
            store,
            access,
            housekeeping,
            this::changed,
            (exchange, caller) -> witness.accept(exchange, caller));
    this.chores = new WorkQueue<>("image depot", timers);
  }

  @Override
  public void start() {
    disk.open();
    shared.ifPresent(SharedStore::start);
    settings.onEvent(
        (_, _) -> {
          disk.limitSize(Settings.current(settings).get(Setting.REGISTRY_SIZE_LIMIT));
          changed();
        });
    informers
        .of(Namespace.TYPE)
        .onEvent(
            (_, after) -> {
              if (after == null) {
                chores.add(Chore.ORPHANS);
              }
            });
    informers.start();
    informers.awaitSynced();
    opened.countDown();

    chores.addAfter(Chore.GARBAGE, COLLECT_EVERY);
    chores.serve(1, this::perform);
  }

  private int keepLast() {
    return Settings.current(settings).get(Setting.REGISTRY_KEEP_LAST);
  }

  /// Has the listener hear of each repository that there is, and of each whose manifests may have
  /// changed. It must not block.
  public void onChange(Consumer<RepositoryName> listener) {
    listeners.add(listener);
    chores.add(Chore.ANNOUNCE);
  }

  /// Names who hears of each push, deletion, collection and refusal, once it has been answered.
  public void onDeed(BiConsumer<Exchange, Caller> listener) {
    witness = listener;
  }

  /// The images themselves, once the depot has started.
  public ImageStore store() {
    try {
      opened.await();
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
    return store;
  }

  /// The same, but the list that servers share is edited through this client.
  public ImageStore storeThrough(Client writer) {
    ImageStore own = store();
    return shared.map(all -> all.through(writer)).orElse(own);
  }

  /// Before this server leaves the others: returns once they hold all of its images.
  public void handOver() {
    try {
      if (shared.isPresent()) {
        shared.get().handOver();
      }
    } catch (IOException | RegistryError e) {
      throw new Problem(
          NOT_HANDED_OVER,
          "This server may hold the only copy of an image: " + e.getMessage(),
          "To give such images up, run `kemudi stop` first.",
          e);
    }
  }

  public Access access() {
    return access;
  }

  /// Hears of a change to a repository's manifests.
  public void changed(RepositoryName name) {
    announce(name);
    changed();
  }

  private void announce(RepositoryName name) {
    listeners.forEach(listener -> listener.accept(name));
  }

  private void changed() {
    if (keepLast() > 0) {
      chores.addAfter(Chore.GARBAGE, AFTER_PUSH);
    }
  }

  private Next perform(Chore chore) {
    try {
      // Looking at a repository is what removes one whose namespace is gone.
      List<Repository> before = access.repositories();
      if (chore == Chore.GARBAGE) {
        long freed = housekeeping.collect().freedBytes();
        if (freed > 0) {
          LOG.info("the registry freed {} bytes", freed);
        }
      }
      if (chore != Chore.ORPHANS) {
        before.forEach(repository -> announce(repository.name()));
      }
    } catch (IOException | RegistryError e) {
      LOG.warn("the registry could not collect its garbage: {}", e.toString());
    }
    return chore == Chore.GARBAGE ? Next.after(COLLECT_EVERY) : Next.DONE;
  }

  @Override
  public void serve(Exchange exchange, Visit visit) throws IOException {
    api.serve(exchange, visit, () -> visit.caller(access));
  }

  /// Answers a request under `/v2` of the API's port. A node may speak for whoever called it;
  /// anyone else acts as themselves.
  public void serveAtApi(Exchange exchange, UserInfo user) throws IOException {
    Optional<Visit> relayed =
        Visit.relayedIn(exchange).filter(_ -> user.groups().contains("system:nodes"));
    if (opened.getCount() > 0) {
      DistributionApi.refuse(
          exchange, RegistryError.Code.UNAVAILABLE.because("the server is starting: try again"));
    } else if (relayed.isPresent()) {
      serve(exchange, relayed.get());
    } else if (!serveReplica(exchange, user)) {
      api.serve(exchange, Visit.AT_API, () -> new Caller.User(user));
    }
  }

  private boolean serveReplica(Exchange exchange, UserInfo user) throws IOException {
    return shared.isPresent()
        && user.groups().contains("system:masters")
        && shared.get().serveReplica(exchange);
  }

  @Override
  public Verdict verdict(String namespace, RepositoryName repository) throws IOException {
    return access.verdict(namespace, repository);
  }

  @Override
  public void close() {
    chores.close();
    shared.ifPresent(SharedStore::close);
    informers.close();
  }
}
