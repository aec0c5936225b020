package kemudi.model.control;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// An informer's objects with some of this process's own laid over them, as a node's static pods
/// are over those that the API gives it.
public final class Overlay<T extends Resource<T>> {
  private final Informer<T> stored;
  private final Informer<T> seen;
  private final Predicate<T> hidden;
  private final Map<ObjectKey, T> pinned = new ConcurrentHashMap<>();

  /// Counts down, so that no version of a pinned object is taken for a revision of the store.
  private long version;

  Overlay(Informer<T> stored, Predicate<T> hidden) {
    this.stored = stored;
    this.seen = stored.shadow();
    this.hidden = hidden;
    stored.onEvent((before, after) -> show(requireNonNull(after == null ? before : after).key()));
  }

  /// What the API has. Wait for writes on this one.
  public Informer<T> stored() {
    return stored;
  }

  /// The pinned objects, and those of the API that are neither hidden nor under one of them.
  public Informer<T> seen() {
    return seen;
  }

  public Optional<T> pinned(ObjectKey key) {
    return Optional.ofNullable(pinned.get(key));
  }

  public List<T> pinned() {
    return List.copyOf(pinned.values());
  }

  public synchronized void pin(T object) {
    String fresh = Long.toString(--version);
    pinned.put(object.key(), object.editMetadata(metadata -> metadata.withResourceVersion(fresh)));
    show(object.key());
  }

  /// Changes the present version of a pinned object, unless it has gone or been replaced.
  public synchronized void edit(T object, UnaryOperator<T> change) {
    present(object)
        .ifPresent(
            now ->
                Optional.of(change.apply(now))
                    .filter(changed -> !changed.equals(now))
                    .ifPresent(this::pin));
  }

  public synchronized void unpin(T object) {
    if (present(object).isPresent()) {
      pinned.remove(object.key());
      show(object.key());
    }
  }

  private Optional<T> present(T object) {
    return pinned(object.key()).filter(now -> now.uid().equals(object.uid()));
  }

  private synchronized void show(ObjectKey key) {
    seen.show(key, pinned(key).or(() -> stored.find(key).filter(hidden.negate())));
  }
}
