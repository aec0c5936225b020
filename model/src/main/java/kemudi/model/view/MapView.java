package kemudi.model.view;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Function;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;

/// A read-only map over a JSON object, in the order of its keys.
final class MapView<T> extends AbstractMap<String, T> {
  private final JsonObject json;
  private final Function<Json, T> decode;

  MapView(JsonObject json, Function<Json, T> decode) {
    this.json = json;
    this.decode = decode;
  }

  JsonObject json() {
    return json;
  }

  @Override
  public @Nullable T get(Object key) {
    Json value = key instanceof String name ? json.get(name) : null;
    return value == null ? null : decode.apply(value);
  }

  @Override
  public boolean containsKey(Object key) {
    return key instanceof String name && json.has(name);
  }

  @Override
  public int size() {
    return json.size();
  }

  @Override
  public Set<Map.Entry<String, T>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return json.size();
      }

      @Override
      public Iterator<Map.Entry<String, T>> iterator() {
        return new Iterator<>() {
          private int index;

          @Override
          public boolean hasNext() {
            return index < json.size();
          }

          @Override
          public Map.Entry<String, T> next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            return Map.entry(json.keyAt(index), decode.apply(json.valueAt(index++)));
          }
        };
      }
    };
  }
}
