package kemudi.model.control;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Finds an informer's objects by a value that is derived from them, such as a pod's node.
public final class Index<V, T extends Resource<T>> {
  private static final Logger LOG = LoggerFactory.getLogger(Index.class);

  private final Function<T, ? extends Collection<V>> valuesOf;
  private final Map<V, Map<ObjectKey, T>> buckets = new HashMap<>();

  Index(Function<T, ? extends Collection<V>> valuesOf) {
    this.valuesOf = valuesOf;
  }

  /// The objects that have this value, in no order.
  public synchronized List<T> get(V value) {
    Map<ObjectKey, T> bucket = buckets.get(value);
    return bucket == null ? List.of() : List.copyOf(bucket.values());
  }

  /// How many objects have this value.
  public synchronized int count(V value) {
    return buckets.getOrDefault(value, Map.of()).size();
  }

  synchronized void update(@Nullable T before, @Nullable T after) {
    if (before != null) {
      for (V value : values(before)) {
        Map<ObjectKey, T> bucket = buckets.get(value);
        if (bucket != null && bucket.remove(before.key()) != null && bucket.isEmpty()) {
          buckets.remove(value);
        }
      }
    }
    if (after != null) {
      for (V value : values(after)) {
        buckets.computeIfAbsent(value, _ -> new HashMap<>()).put(after.key(), after);
      }
    }
  }

  /// One object that cannot be read must not cost the informer all the others.
  private Collection<V> values(T object) {
    try {
      return valuesOf.apply(object);
    } catch (RuntimeException e) {
      LOG.error("{} {} cannot be indexed", object.resourceType().resource(), object.key(), e);
      return List.of();
    }
  }
}
