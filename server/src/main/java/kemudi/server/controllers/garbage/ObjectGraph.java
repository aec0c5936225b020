package kemudi.server.controllers.garbage;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Threads;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ResourceType;
import org.jspecify.annotations.Nullable;

/// The metadata of every object of every served kind, and who owns whom. Events are left out: they
/// are many, and expire by themselves.
public final class ObjectGraph implements Component {
  private final Client client;
  private final ServedKinds kinds;
  private final Threads threads = new Threads("object graph");
  private final Semaphore kindsChanged = new Semaphore(1);
  private final Map<ResourceType<AnyResource>, Informer<AnyResource>> informers =
      new ConcurrentHashMap<>();
  private final List<Informer.Handler<AnyResource>> handlers = new CopyOnWriteArrayList<>();

  private final Map<String, AnyResource> byUid = new HashMap<>();
  private final Map<String, Set<String>> dependentsByOwner = new HashMap<>();

  /// Deleted owners that still have dependents. Their kind may be gone by the time anyone asks.
  private final Set<String> deletedOwners = new HashSet<>();

  public ObjectGraph(Client client, ServedKinds kinds) {
    this.client = client;
    this.kinds = kinds;
  }

  /// Hears of each change after the graph has taken it in. Call it before [#start].
  void onEvent(Informer.Handler<AnyResource> handler) {
    handlers.add(handler);
  }

  void onKindsChange(Runnable listener) {
    kinds.onChange(listener);
  }

  List<ResourceType<AnyResource>> types() {
    return kinds.types().stream()
        .map(
            type ->
                ResourceType.dynamic(
                    type.group(), type.version(), type.kind(), type.resource(), type.namespaced()))
        .toList();
  }

  /// The served type of an owner, at whichever version.
  Optional<ResourceType<?>> typeOf(OwnerReference owner) {
    String group = owner.apiVersion().substring(0, Math.max(0, owner.apiVersion().indexOf('/')));
    return kinds.types().stream()
        .filter(type -> type.kind().equals(owner.kind()) && type.group().equals(group))
        .findFirst();
  }

  /// The kinds of which the graph may still lack objects.
  List<ResourceType<AnyResource>> unsyncedTypes() {
    return types().stream()
        .filter(
            type ->
                isTracked(type)
                    && !Optional.ofNullable(informers.get(type))
                        .map(Informer::isSynced)
                        .orElse(false))
        .toList();
  }

  static boolean isTracked(ResourceType<?> type) {
    return !(type.kind().equals("Event") && List.of("", "events.k8s.io").contains(type.group()));
  }

  synchronized Optional<AnyResource> find(String uid) {
    return Optional.ofNullable(byUid.get(uid));
  }

  synchronized boolean sawDeletionOf(String ownerUid) {
    return deletedOwners.contains(ownerUid);
  }

  synchronized List<AnyResource> dependents(String ownerUid) {
    return dependentsByOwner.getOrDefault(ownerUid, Set.of()).stream()
        .flatMap(uid -> find(uid).stream())
        .toList();
  }

  /// Returns at once: the first lists arrive while the server already works.
  @Override
  public void start() {
    kinds.onChange(kindsChanged::release);
    threads.start(
        () -> {
          while (!threads.isClosed()) {
            kindsChanged.acquire();
            kindsChanged.drainPermits();
            followKinds();
          }
        });
  }

  private void followKinds() {
    List<ResourceType<AnyResource>> served =
        types().stream().filter(ObjectGraph::isTracked).toList();
    for (ResourceType<AnyResource> type : List.copyOf(informers.keySet())) {
      if (!served.contains(type)) {
        Informer<AnyResource> informer = requireNonNull(informers.remove(type));
        informer.close();
        // Whether these were deleted or are only no longer served is not known here.
        informer.list().forEach(this::unlink);
      }
    }
    for (ResourceType<AnyResource> type : served) {
      if (!informers.containsKey(type)) {
        Informer<AnyResource> informer = new Informer<>(client, type, Query.ALL.withMetadataOnly());
        informers.put(type, informer);
        informer.onEvent(this::changed);
        informer.start();
      }
    }
  }

  private void changed(@Nullable AnyResource before, @Nullable AnyResource after) {
    record(before, after);
    handlers.forEach(handler -> handler.changed(before, after));
  }

  private synchronized void record(@Nullable AnyResource before, @Nullable AnyResource after) {
    List<String> owners =
        after == null
            ? List.of()
            : after.metadata().ownerReferences().stream().map(OwnerReference::uid).toList();
    List<String> stillMissed = owners.stream().filter(deletedOwners::contains).toList();
    if (before != null) {
      unlink(before);
      if (after == null && dependentsByOwner.containsKey(before.uid())) {
        deletedOwners.add(before.uid());
      }
    }
    if (after != null) {
      byUid.put(after.uid(), after);
      owners.forEach(
          owner -> dependentsByOwner.computeIfAbsent(owner, _ -> new HashSet<>()).add(after.uid()));
      deletedOwners.addAll(stillMissed);
    }
  }

  private synchronized void unlink(AnyResource object) {
    byUid.remove(object.uid());
    for (OwnerReference owner : object.metadata().ownerReferences()) {
      Set<String> siblings = dependentsByOwner.get(owner.uid());
      if (siblings != null && siblings.remove(object.uid()) && siblings.isEmpty()) {
        dependentsByOwner.remove(owner.uid());
        deletedOwners.remove(owner.uid());
      }
    }
  }

  @Override
  public void close() {
    threads.close();
    informers.values().forEach(Informer::close);
  }
}
