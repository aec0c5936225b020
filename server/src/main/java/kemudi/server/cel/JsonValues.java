package kemudi.server.cel;

import dev.cel.common.values.NullValue;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.RandomAccess;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.server.cel.library.Equality;
import org.jspecify.annotations.Nullable;

/// Shows JSON as CEL's lists and maps. A part is converted once, when it is first read.
final class JsonValues {
  private JsonValues() {}

  static Object dynamic(Json json) {
    return switch (json) {
      case JsonObject object -> new Entries(object, JsonValues::dynamic);
      case JsonArray array -> new Items(array, JsonValues::dynamic, true);
      case JsonString(String text) -> text;
      case JsonNumber(Number number) -> number;
      case JsonBoolean flag -> flag == JsonBoolean.TRUE;
      case JsonNull _ -> NullValue.NULL_VALUE;
    };
  }

  static final class Items extends AbstractList<Object> implements RandomAccess, Equality.Listed {
    private final JsonArray array;
    private final Function<Json, Object> convert;
    private final boolean isOrdered;
    private final @Nullable Object[] converted;

    Items(JsonArray array, Function<Json, Object> convert, boolean isOrdered) {
      this.array = array;
      this.convert = convert;
      this.isOrdered = isOrdered;
      this.converted = new Object[array.size()];
    }

    @Override
    public Object get(int index) {
      Object item = converted[index];
      if (item == null) {
        item = convert.apply(array.get(index));
        converted[index] = item;
      }
      return item;
    }

    @Override
    public int size() {
      return array.size();
    }

    @Override
    public boolean isOrdered() {
      return isOrdered;
    }
  }

  static final class Entries extends AbstractMap<String, Object> {
    private final JsonObject object;
    private final Function<Json, Object> convert;
    private final Map<String, Object> converted = new TreeMap<>();

    Entries(JsonObject object, Function<Json, Object> convert) {
      this.object = object;
      this.convert = convert;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
      if (!(key instanceof String name)) {
        return null;
      }
      Json value = object.get(name);
      return value == null ? null : converted.computeIfAbsent(name, _ -> convert.apply(value));
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
      return key instanceof String name && object.has(name);
    }

    @Override
    public int size() {
      return object.size();
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
      if (converted.size() < object.size()) {
        object.forEach((name, value) -> converted.computeIfAbsent(name, _ -> convert.apply(value)));
      }
      return Collections.unmodifiableMap(converted).entrySet();
    }
  }
}
