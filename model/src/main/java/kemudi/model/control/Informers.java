package kemudi.model.control;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// The informers that the parts of one process share, so that each kind is watched and held once.
public final class Informers implements Component {
  private record Key(ResourceType<?> type, boolean typed, Query query) {}

  private final Client client;
  private final Map<ResourceType<?>, Query> narrowed;
  private final Map<Key, Informer<?>> informers = new LinkedHashMap<>();
  private final Map<Informer<?>, Overlay<?>> overlays = new HashMap<>();
  private boolean running;

  public Informers(Client client) {
    this(client, Map.of());
  }

  /// Whoever asks for all of a kind that is in `narrowed` gets only what its query selects.
  public Informers(Client client, Map<ResourceType<?>, Query> narrowed) {
    this.narrowed = Map.copyOf(narrowed);
    this.client = client;
  }

  public <T extends Resource<T>> Informer<T> of(ResourceType<T> type) {
    return of(type, narrowed.getOrDefault(type, Query.ALL));
  }

  /// The informer for a query. It runs from [#start] on, however late it is asked for.
  @SuppressWarnings("unchecked") // the key holds the type
  public synchronized <T extends Resource<T>> Informer<T> of(ResourceType<T> type, Query query) {
    Key key = new Key(type, !type.definition().isEmpty(), query);
    Informer<T> informer = (Informer<T>) informers.get(key);
    if (informer == null) {
      informer = new Informer<>(client, type, query);
      informers.put(key, informer);
      if (running) {
        informer.start();
      }
    }
    return informer;
  }

  /// The one overlay of a query's informer, which leaves out the stored objects that are `hidden`.
  @SuppressWarnings("unchecked") // an informer and its overlay have one type
  public synchronized <T extends Resource<T>> Overlay<T> overlay(
      ResourceType<T> type, Query query, Predicate<T> hidden) {
    Informer<T> stored = of(type, query);
    return (Overlay<T>) overlays.computeIfAbsent(stored, _ -> new Overlay<>(stored, hidden));
  }

  /// Waits until every informer that has been asked for so far has its first list.
  public void awaitSynced() {
    all().forEach(Informer::awaitSynced);
  }

  @Override
  public synchronized void start() {
    running = true;
    informers.values().forEach(Informer::start);
  }

  @Override
  public void close() {
    synchronized (this) {
      running = false;
    }
    all().forEach(Informer::close);
  }

  private synchronized List<Informer<?>> all() {
    return List.copyOf(informers.values());
  }
}
