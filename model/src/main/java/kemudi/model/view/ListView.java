package kemudi.model.view;

import java.util.AbstractList;
import java.util.RandomAccess;
import java.util.function.Function;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;

/// A read-only list over a JSON array.
final class ListView<T> extends AbstractList<T> implements RandomAccess {
  private final JsonArray json;
  private final Function<Json, T> decode;

  ListView(JsonArray json, Function<Json, T> decode) {
    this.json = json;
    this.decode = decode;
  }

  JsonArray json() {
    return json;
  }

  @Override
  public T get(int index) {
    return decode.apply(json.get(index));
  }

  @Override
  public int size() {
    return json.size();
  }
}
