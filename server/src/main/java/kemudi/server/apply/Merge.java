package kemudi.server.apply;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// The two things that an apply does to the live object: take out what its manager no longer
/// states, and lay the configuration over the rest.
final class Merge {
  private Merge() {}

  /// Removes what is in `stated` but not in `kept`. A declared field counts as being in a set if
  /// anything beneath it is, so a block that nobody wants goes whole, with its defaults.
  static Json prune(Json value, Schema type, FieldSet stated, FieldSet kept) {
    if (stated.isEmpty()) {
      return value;
    }
    if (value instanceof JsonObject object && Parts.hasFields(type)) {
      return object.map(
          (key, child) -> {
            FieldSet was = stated.under(Steps.field(key));
            FieldSet stays = kept.under(Steps.field(key));
            boolean abandoned =
                Parts.isDeclared(type, key)
                    ? !was.isEmpty() && stays.isEmpty()
                    : was.containsHere() && !stays.containsHere();
            return abandoned ? null : prune(child, Parts.typeOf(type, key), was, stays);
          });
    }
    if (value instanceof JsonArray array
        && type instanceof Schema.ListOf list
        && Parts.hasItems(list)) {
      List<Json> items = new ArrayList<>();
      for (Json item : array) {
        String step = Steps.item(list, item);
        if (!stated.under(step).containsHere() || kept.under(step).containsHere()) {
          items.add(prune(item, list.items(), stated.under(step), kept.under(step)));
        }
      }
      return new JsonArray(items);
    }
    return value;
  }

  /// A `null` in the configuration replaces a single value, but leaves others' parts alone.
  static Json overlay(@Nullable Json live, Json config, Schema type) {
    if (live != null && live.equals(config)) {
      return live;
    }
    boolean silent = config == JsonNull.NULL;
    if (live instanceof JsonObject object
        && !object.isEmpty()
        && Parts.hasFields(type)
        && (silent || config instanceof JsonObject)) {
      return overlayFields(object, Parts.fields(config), type);
    }
    if (live instanceof JsonArray array
        && !array.isEmpty()
        && type instanceof Schema.ListOf list
        && Parts.hasItems(list)) {
      return overlayItems(array, Parts.items(list, config), list);
    }
    return config;
  }

  private static JsonObject overlayFields(JsonObject live, JsonObject config, Schema type) {
    JsonObject.Builder result = new JsonObject.Builder();
    live.forEach(result::put);
    config.forEach(
        (key, value) -> result.put(key, overlay(live.get(key), value, Parts.typeOf(type, key))));
    return result.build();
  }

  /// The configuration's items come out in its order, and the others keep their places among them.
  private static JsonArray overlayItems(
      JsonArray live, Map<String, List<Json>> config, Schema.ListOf type) {
    Map<String, List<Json>> existing = Parts.items(type, live);
    Deque<String> shared = new ArrayDeque<>(config.keySet());
    shared.removeIf(step -> !existing.containsKey(step));
    Deque<Json> pending = new ArrayDeque<>();
    config.forEach(
        (step, same) -> {
          List<Json> old = existing.getOrDefault(step, List.of());
          pending.add(
              overlay(old.size() == 1 ? old.getFirst() : null, same.getFirst(), type.items()));
        });
    Iterator<String> pendingSteps = config.keySet().iterator();
    List<Json> result = new ArrayList<>();
    for (Json item : live) {
      String step = Steps.item(type, item);
      if (!config.containsKey(step)) {
        result.add(item);
      } else if (step.equals(shared.peekFirst())) {
        shared.removeFirst();
        do {
          result.add(pending.removeFirst());
        } while (!pendingSteps.next().equals(step));
      }
    }
    result.addAll(pending);
    return new JsonArray(result);
  }
}
