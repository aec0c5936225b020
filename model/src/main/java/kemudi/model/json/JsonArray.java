package kemudi.model.json;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// A JSON array.
public record JsonArray(List<Json> items) implements Json, Iterable<Json> {
  public static final JsonArray EMPTY = new JsonArray(List.of());

  public JsonArray {
    items = List.copyOf(items);
  }

  public static JsonArray of(Json... items) {
    return new JsonArray(List.of(items));
  }

  public static <T> JsonArray from(
      Collection<T> values, Function<? super T, ? extends Json> encode) {
    List<Json> items = new ArrayList<>(values.size());
    for (T value : values) {
      items.add(encode.apply(value));
    }
    return new JsonArray(items);
  }

  public static JsonArray ofStrings(Collection<String> values) {
    return from(values, JsonString::new);
  }

  public int size() {
    return items.size();
  }

  public boolean isEmpty() {
    return items.isEmpty();
  }

  public Json get(int index) {
    return items.get(index);
  }

  public JsonArray plus(Json item) {
    List<Json> longer = new ArrayList<>(items);
    longer.add(item);
    return new JsonArray(longer);
  }

  /// Changes each item. Returns this very array if each comes back as it was.
  @SuppressWarnings("ReferenceEquality") // identity is what keeps unchanged trees shared
  public JsonArray map(UnaryOperator<Json> change) {
    List<Json> changed = null;
    for (int i = 0; i < items.size(); i++) {
      Json item = change.apply(items.get(i));
      if (item != items.get(i)) {
        changed = changed == null ? new ArrayList<>(items) : changed;
        changed.set(i, item);
      }
    }
    return changed == null ? this : new JsonArray(changed);
  }

  /// The items that are objects.
  public List<JsonObject> objects() {
    List<JsonObject> objects = new ArrayList<>(items.size());
    for (Json item : items) {
      if (item instanceof JsonObject object) {
        objects.add(object);
      }
    }
    return Collections.unmodifiableList(objects);
  }

  /// The items that are strings.
  public List<String> strings() {
    List<String> strings = new ArrayList<>(items.size());
    for (Json item : items) {
      if (item instanceof JsonString(String text)) {
        strings.add(text);
      }
    }
    return Collections.unmodifiableList(strings);
  }

  @Override
  public Iterator<Json> iterator() {
    return items.iterator();
  }

  @Override
  public String toString() {
    return JsonWriter.text(this);
  }
}
