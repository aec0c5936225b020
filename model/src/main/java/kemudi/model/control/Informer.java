package kemudi.model.control;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Listing;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Threads;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A mirror of the objects of one kind that a query selects, kept current by a watch.
///
/// Handlers run one at a time on the informer's thread, after the mirror has changed. They must not
/// block: queue a key and return. A handler that is added late first hears of every present object.
public final class Informer<T extends Resource<T>> implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
  private static final Backoff RETRY = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(2));
  private static final Duration LONGEST_LAG = Duration.ofSeconds(5);

  /// Hears of one change. `before` is null for a new object, and `after` for a deleted one.
  @FunctionalInterface
  public interface Handler<T> {
    void changed(@Nullable T before, @Nullable T after);
  }

  private final Client client;
  private final ResourceType<T> type;
  private final Query query;
  private final Threads threads;
  private final Map<ObjectKey, T> objects = new ConcurrentHashMap<>();
  private final List<Handler<T>> handlers = new CopyOnWriteArrayList<>();

  /// Also the lock under which the mirror changes. No handler runs under it, so the handlers of two
  /// informers can read each other's indexes.
  private final Map<String, Index<?, T>> indexes = new HashMap<>();

  private final CountDownLatch synced;
  private final ReentrantLock lock = new ReentrantLock();
  private final java.util.concurrent.locks.Condition advanced = lock.newCondition();
  private volatile long revision;

  public Informer(Client client, ResourceType<T> type, Query query) {
    this(client, type, query, new CountDownLatch(1));
  }

  private Informer(Client client, ResourceType<T> type, Query query, CountDownLatch synced) {
    this.synced = synced;
    this.client = client;
    this.type = type;
    this.query = query;
    this.threads = new Threads("informer " + type.resource());
  }

  /// An informer that is synced when this one is, and holds only what it is given through [#show].
  Informer<T> shadow() {
    return new Informer<>(client, type, query, synced);
  }

  void show(ObjectKey key, Optional<T> object) {
    lock.lock();
    try {
      set(key, object.orElse(null));
    } finally {
      lock.unlock();
    }
  }

  public ResourceType<T> type() {
    return type;
  }

  public Optional<T> find(ObjectKey key) {
    return Optional.ofNullable(objects.get(key));
  }

  /// Every object, in no order.
  public List<T> list() {
    return List.copyOf(objects.values());
  }

  /// The objects of one namespace, in no order.
  public List<T> list(String namespace) {
    return index("namespace", object -> List.of(object.namespace())).get(namespace);
  }

  /// An index from the values that `valuesOf` gives to the objects that have them. Users of a
  /// shared informer share an index by giving it the same name.
  @SuppressWarnings("unchecked") // one name always comes with one function
  public <V> Index<V, T> index(String name, Function<T, ? extends Collection<V>> valuesOf) {
    synchronized (indexes) {
      Index<V, T> index = (Index<V, T>) indexes.get(name);
      if (index == null) {
        index = new Index<>(valuesOf);
        for (T object : objects.values()) {
          index.update(null, object);
        }
        indexes.put(name, index);
      }
      return index;
    }
  }

  /// Finds objects by the uid of their controller.
  public Index<String, T> byControllerUid() {
    return index(
        "controller", object -> object.controller().map(OwnerReference::uid).stream().toList());
  }

  public void onEvent(Handler<T> handler) {
    lock.lock();
    try {
      objects.values().forEach(object -> handler.changed(null, object));
      handlers.add(handler);
    } finally {
      lock.unlock();
    }
  }

  /// Calls the handler for the old and for the new version of whatever changes.
  public void onChange(Consumer<T> handler) {
    onEvent(
        (before, after) ->
            Stream.of(Optional.ofNullable(before), Optional.ofNullable(after))
                .forEach(version -> version.ifPresent(handler)));
  }

  /// Whether the first list has arrived. Until then the mirror is empty, which means nothing.
  public boolean isSynced() {
    return synced.getCount() == 0;
  }

  public void awaitSynced() {
    try {
      synced.await();
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /// Fills the mirror with what was true once, unless the first list has arrived, which will
  /// replace it all. The informer does not count as synced for it.
  public void seed(List<T> remembered) {
    lock.lock();
    try {
      if (revision == 0) {
        remembered.forEach(object -> set(object.key(), object));
      }
    } finally {
      lock.unlock();
    }
  }

  /// Waits until the mirror shows a write that just returned this object, so that the next pass
  /// cannot act on what was true before it.
  public void awaitSeen(T written) {
    awaitRevision(Long.parseLong(written.resourceVersion()));
  }

  /// Waits, like [#awaitSeen], for a revision at which an object that it selects was written.
  public void awaitRevision(long wanted) {
    if (revision < wanted) {
      await(() -> revision >= wanted);
    }
  }

  /// Waits, like [#awaitSeen], until the mirror shows this object as gone or going.
  public void awaitDeleting(T deleted) {
    await(
        () ->
            find(deleted.key())
                .filter(now -> now.uid().equals(deleted.uid()) && !now.isDeleting())
                .isEmpty());
  }

  private void await(BooleanSupplier done) {
    lock.lock();
    try {
      long left = LONGEST_LAG.toNanos();
      while (!done.getAsBoolean()) {
        if (left <= 0) {
          throw ApiException.unavailable(
              "the watch of " + type.resource() + " has fallen behind", null);
        }
        left = advanced.awaitNanos(left);
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } finally {
      lock.unlock();
    }
  }

  /// Begins to list and watch, and returns at once: a node must start with its server away.
  @Override
  public void start() {
    threads.start(this::follow);
  }

  private void follow() throws InterruptedException {
    boolean listed = false;
    boolean warned = false;
    int failures = 0;
    while (!threads.isClosed()) {
      try {
        if (!listed) {
          replace(client.list(type, query));
          listed = true;
        }
        try (Watch watch = client.watch(type, query, Long.toString(revision))) {
          for (WatchEvent event = watch.next(); event != null; event = watch.next()) {
            apply(event);
            failures = 0;
            warned = false;
          }
        }
      } catch (ApiException | MalformedException e) {
        if (e instanceof ApiException refusal
            && (refusal.isExpired() || refusal.hasCause("ResourceVersionTooLarge"))) {
          listed = false;
        } else if (!warned && !threads.isClosed()) {
          warned = true;
          LOG.warn(
              "cannot watch {}, and will keep trying: {}", type.groupResource(), e.getMessage());
        }
      } catch (RuntimeException e) { // a mirror that stopped for good would mislead all who read it
        if (e instanceof Stopped || threads.isClosed()) {
          return;
        }
        if (!warned) {
          LOG.error("the watch of {} failed, and will start again", type.groupResource(), e);
        }
        warned = true;
        listed = false;
      }
      Thread.sleep(RETRY.after(++failures));
    }
  }

  private void replace(Listing<T> listing) {
    Map<ObjectKey, T> listed = new LinkedHashMap<>();
    listing.items().forEach(object -> listed.put(object.key(), object));
    advance(
        listing.resourceVersion(),
        () -> {
          objects.keySet().stream()
              .filter(key -> !listed.containsKey(key))
              .toList()
              .forEach(key -> set(key, null));
          listed.forEach(this::set);
        });
    synced.countDown();
  }

  private void apply(WatchEvent event) {
    T object = type.view(event.object());
    advance(
        object.resourceVersion(),
        () -> {
          switch (event.type()) {
            case ADDED, MODIFIED -> set(object.key(), object);
            case DELETED -> set(object.key(), null);
            case BOOKMARK -> {}
          }
        });
  }

  private void advance(String resourceVersion, Runnable change) {
    lock.lock();
    try {
      change.run();
      revision = Long.parseLong(resourceVersion);
      advanced.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void set(ObjectKey key, @Nullable T after) {
    T before = objects.get(key);
    if (before != null && after != null) {
      if (before.resourceVersion().equals(after.resourceVersion())) {
        return;
      }
      if (!before.uid().equals(after.uid())) { // deleted and made again while we were away
        set(key, null);
        before = null;
      }
    }
    synchronized (indexes) {
      if (after == null) {
        objects.remove(key);
      } else {
        objects.put(key, after);
      }
      for (Index<?, T> index : indexes.values()) {
        index.update(before, after);
      }
    }
    for (Handler<T> handler : before == null && after == null ? List.<Handler<T>>of() : handlers) {
      try {
        handler.changed(before, after);
      } catch (RuntimeException e) {
        LOG.error("a handler of {} {} failed", type.resource(), key, e);
      }
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
