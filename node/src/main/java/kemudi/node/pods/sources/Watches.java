package kemudi.node.pods.sources;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// Watches single objects for as long as some pod refers to them. A node may read only what its
/// pods name, so it cannot watch a whole kind.
public final class Watches implements AutoCloseable {
  private record Key(ResourceType<?> type, ObjectKey object) {}

  private record Watched(Informer<?> informer, Set<String> podUids) {}

  private final Client client;
  private final Consumer<String> wake;
  private final Map<Key, Watched> watched = new HashMap<>();

  /// `wake` hears the uid of each pod that refers to something that changed.
  public Watches(Client client, Consumer<String> wake) {
    this.client = client;
    this.wake = wake;
  }

  /// The object as it is now. From here on the pod is woken when it changes.
  public <T extends Resource<T>> Optional<T> find(
      ResourceType<T> type, ObjectKey key, String podUid) {
    Informer<?> informer = watch(type, key, podUid);
    return informer.isSynced()
        ? informer.find(key).map(found -> type.view(found.json()))
        : client.find(type, key);
  }

  private synchronized <T extends Resource<T>> Informer<?> watch(
      ResourceType<T> type, ObjectKey key, String podUid) {
    Watched entry =
        watched.computeIfAbsent(
            new Key(type, key),
            _ -> {
              Set<String> podUids = ConcurrentHashMap.newKeySet();
              Informer<T> informer =
                  new Informer<>(
                      client,
                      type,
                      Query.in(key.namespace()).withField("metadata.name", key.name()));
              informer.onEvent((_, _) -> podUids.forEach(wake));
              informer.start();
              return new Watched(informer, podUids);
            });
    entry.podUids().add(podUid);
    return entry.informer();
  }

  /// Ends the watches that only this pod needed.
  public void release(String podUid) {
    drop(entry -> entry.podUids().remove(podUid) && entry.podUids().isEmpty())
        .forEach(Informer::close);
  }

  private synchronized List<Informer<?>> drop(Predicate<Watched> unused) {
    List<Informer<?>> dropped = new ArrayList<>();
    watched.values().removeIf(entry -> unused.test(entry) && dropped.add(entry.informer()));
    return dropped;
  }

  @Override
  public void close() {
    drop(_ -> true).forEach(Informer::close);
  }
}
