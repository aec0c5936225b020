package kemudi.model.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A JSON object, held as two arrays in the order of its keys.
///
/// The typed getters read a missing key, or a value of another type, as that type's zero.
public final class JsonObject implements Json {
  public static final JsonObject EMPTY = new JsonObject(new String[0], new Json[0]);

  private final String[] keys;
  private final Json[] values;

  private JsonObject(String[] keys, Json[] values) {
    this.keys = keys;
    this.values = values;
  }

  public static JsonObject of(String key, Json value) {
    return new JsonObject(new String[] {key}, new Json[] {value});
  }

  public static JsonObject of(String key, String value) {
    return of(key, Json.of(value));
  }

  public static JsonObject from(Map<String, ? extends Json> entries) {
    Builder builder = new Builder();
    entries.forEach(builder::put);
    return builder.build();
  }

  public int size() {
    return keys.length;
  }

  public boolean isEmpty() {
    return keys.length == 0;
  }

  public List<String> keys() {
    return Collections.unmodifiableList(Arrays.asList(keys));
  }

  public String keyAt(int index) {
    return keys[index];
  }

  public Json valueAt(int index) {
    return values[index];
  }

  public void forEach(BiConsumer<String, Json> action) {
    for (int i = 0; i < keys.length; i++) {
      action.accept(keys[i], values[i]);
    }
  }

  public boolean has(String key) {
    return indexOf(key) >= 0;
  }

  public @Nullable Json get(String key) {
    int index = indexOf(key);
    return index < 0 ? null : values[index];
  }

  public JsonObject object(String key) {
    return get(key) instanceof JsonObject object ? object : EMPTY;
  }

  public JsonArray array(String key) {
    return get(key) instanceof JsonArray array ? array : JsonArray.EMPTY;
  }

  public String string(String key) {
    return get(key) instanceof JsonString(String value) ? value : "";
  }

  public long integer(String key) {
    return get(key) instanceof JsonNumber number ? number.longValue() : 0;
  }

  public boolean isTrue(String key) {
    return get(key) == JsonBoolean.TRUE;
  }

  /// Sets a key, or with null removes it. Returns this very object if nothing changes.
  @SuppressWarnings("ReferenceEquality") // identity is what keeps unchanged trees shared
  public JsonObject with(String key, @Nullable Json value) {
    if (value == null) {
      return without(key);
    }
    int index = indexOf(key);
    if (index < 0) {
      int place = -index - 1;
      JsonObject longer = spliced(place, place, 1);
      longer.keys[place] = key;
      longer.values[place] = value;
      return longer;
    }
    if (values[index] == value) {
      return this;
    }
    Json[] changed = new Json[values.length];
    System.arraycopy(values, 0, changed, 0, values.length);
    changed[index] = value;
    return new JsonObject(keys, changed);
  }

  public JsonObject with(String key, String value) {
    return get(key) instanceof JsonString(String old) && old.equals(value)
        ? this
        : with(key, Json.of(value));
  }

  public JsonObject with(String key, long value) {
    return with(key, Json.of(value));
  }

  public JsonObject with(String key, boolean value) {
    return with(key, Json.of(value));
  }

  public JsonObject without(String key) {
    int index = indexOf(key);
    return index < 0 ? this : spliced(index, index + 1, 0);
  }

  /// Changes the object under a key, starting from an empty one if there is none.
  public JsonObject edit(String key, UnaryOperator<JsonObject> change) {
    return with(key, change.apply(object(key)));
  }

  /// Changes each value, and drops those that become null. Returns this very object if each comes
  /// back as it was.
  @SuppressWarnings("ReferenceEquality") // identity is what keeps unchanged trees shared
  public JsonObject map(BiFunction<String, Json, @Nullable Json> change) {
    Builder changed = null;
    for (int i = 0; i < keys.length; i++) {
      Json value = change.apply(keys[i], values[i]);
      if (changed == null && value != values[i]) {
        changed = new Builder();
        for (int earlier = 0; earlier < i; earlier++) {
          changed.put(keys[earlier], values[earlier]);
        }
      }
      if (changed != null && value != null) {
        changed.put(keys[i], value);
      }
    }
    return changed == null ? this : changed.build();
  }

  // Every read and edit of an object passes through these two. The generic methods of `Arrays`
  // would do, but the quick compiler leaves their interface calls and reflection in place.

  /// As [Arrays#binarySearch] answers.
  private int indexOf(String key) {
    int low = 0;
    int high = keys.length - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int order = keys[middle].compareTo(key);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -low - 1;
  }

  /// A copy with `gap` empty places instead of the entries from `start` up to `end`.
  private JsonObject spliced(int start, int end, int gap) {
    int after = keys.length - end;
    int size = start + gap + after;
    JsonObject copy = new JsonObject(new String[size], new Json[size]);
    System.arraycopy(keys, 0, copy.keys, 0, start);
    System.arraycopy(values, 0, copy.values, 0, start);
    System.arraycopy(keys, end, copy.keys, start + gap, after);
    System.arraycopy(values, end, copy.values, start + gap, after);
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof JsonObject that
            && Arrays.equals(keys, that.keys)
            && Arrays.equals(values, that.values));
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(keys) + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return JsonWriter.text(this);
  }

  /// Gathers many entries in any order, which `with` would do in quadratic time.
  public static final class Builder {
    /// Up to this many keys, shifting the lists costs less than a tree.
    private static final int FEW = 32;

    private final List<String> keys = new ArrayList<>();
    private final List<Json> values = new ArrayList<>();

    /// Takes over from the lists once a key of a large object arrives out of order.
    private @Nullable NavigableMap<String, Json> sorted;

    /// Sets a key, and returns whether it is new.
    public boolean put(String key, Json value) {
      if (sorted == null) {
        if (keys.isEmpty() || keys.getLast().compareTo(key) < 0) {
          keys.add(key);
          return values.add(value);
        }
        if (keys.size() < FEW) {
          return insert(key, value);
        }
        sorted = new TreeMap<>();
        for (int i = 0; i < keys.size(); i++) {
          sorted.put(keys.get(i), values.get(i));
        }
      }
      return sorted.put(key, value) == null;
    }

    private boolean insert(String key, Json value) {
      int index = Collections.binarySearch(keys, key);
      if (index >= 0) {
        values.set(index, value);
        return false;
      }
      int place = -index - 1;
      keys.add(place, key);
      values.add(place, value);
      return true;
    }

    public JsonObject build() {
      if (sorted != null) {
        return new JsonObject(
            sorted.keySet().toArray(new String[0]), sorted.values().toArray(new Json[0]));
      }
      return keys.isEmpty()
          ? EMPTY
          : new JsonObject(
              keys.toArray(new String[keys.size()]), values.toArray(new Json[keys.size()]));
    }
  }
}
