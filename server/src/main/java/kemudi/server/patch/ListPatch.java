package kemudi.server.patch;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// A strategic merge patch of one list, whose items are told apart by a key or by their value.
record ListPatch(Schema.ListOf type) {
  /// Merges, and puts the items that the patch names in the patch's order.
  JsonArray merge(JsonArray list, JsonArray patch) {
    return arrange(merged(list, patch), additions(patch), list.items());
  }

  /// Merges, and puts the items that a `$setElementOrder` names in that order.
  JsonArray mergeInOrder(JsonArray list, @Nullable JsonArray patch, JsonArray order) {
    if (patch == null) {
      return arrange(list.items(), order.items(), list.items());
    }
    Iterator<Json> allowed = order.items().stream().map(this::identity).iterator();
    if (!order.isEmpty()
        && !additions(patch).stream().allMatch(item -> skipPast(allowed, identity(item)))) {
      throw StrategicMergePatch.malformed(
          "The order in patch list:\n%s\n doesn't match $setElementOrder list:\n%s\n"
              .formatted(patch, order));
    }
    List<Json> merged =
        type.patchMerges() && !list.isEmpty()
            ? merged(list, patch)
            : additions(patch).stream().map(StrategicMergePatch::literal).toList();
    // As upstream does, count new items as last in the old order for each item that was deleted.
    List<Json> before = merged.subList(0, Math.min(list.size(), merged.size()));
    return arrange(merged, order.items(), before);
  }

  private static boolean skipPast(Iterator<Json> identities, Json wanted) {
    while (identities.hasNext()) {
      if (identities.next().equals(wanted)) {
        return true;
      }
    }
    return false;
  }

  /// The list's surviving items in their places, then the new ones.
  private List<Json> merged(JsonArray list, JsonArray patch) {
    Set<Json> deleted = new HashSet<>();
    boolean replace = false;
    for (JsonObject item : patch.objects()) {
      if (item.has(StrategicMergePatch.DIRECTIVE)) {
        switch (item.string(StrategicMergePatch.DIRECTIVE)) {
          case "delete" -> deleted.add(identity(item));
          case "replace" -> replace = true;
          default -> throw StrategicMergePatch.unknownDirective(item);
        }
      }
    }
    if (replace) {
      return additions(patch).stream().map(StrategicMergePatch::literal).toList();
    }
    if (type.patchKey().isEmpty()) {
      return Stream.concat(list.items().stream(), additions(patch).stream()).distinct().toList();
    }
    List<Json> result = new ArrayList<>(list.items());
    result.removeIf(item -> deleted.contains(storedIdentity(item)));
    Map<Json, Integer> places = places(result);
    for (Json item : additions(patch)) {
      Integer place = places.putIfAbsent(identity(item), result.size());
      if (place == null) {
        result.add(StrategicMergePatch.literal(item));
      } else if (result.get(place) instanceof JsonObject old
          && item instanceof JsonObject changes) {
        result.set(place, StrategicMergePatch.merge(old, changes, type.items()));
      }
    }
    return result;
  }

  /// Sorts the named items as `order` has them. Each other item goes ahead of the first named one
  /// that it preceded in `before`, so a new item lands in front of those that nobody named.
  private JsonArray arrange(List<Json> items, List<Json> order, List<Json> before) {
    order.forEach(this::identity);
    Map<Json, Integer> wanted = places(order);
    Map<Json, Integer> old = places(before);
    List<Json> named = new ArrayList<>();
    Deque<Json> others = new ArrayDeque<>();
    items.forEach(item -> (wanted.containsKey(storedIdentity(item)) ? named : others).add(item));
    named.sort(Comparator.comparingInt(item -> wanted.getOrDefault(storedIdentity(item), 0)));
    List<Json> result = new ArrayList<>();
    for (Json item : named) {
      int place = old.getOrDefault(storedIdentity(item), -1);
      while (!others.isEmpty()
          && old.getOrDefault(storedIdentity(others.getFirst()), place) < place) {
        result.add(others.removeFirst());
      }
      result.add(item);
    }
    result.addAll(others);
    return new JsonArray(result);
  }

  private Map<Json, Integer> places(List<Json> items) {
    Map<Json, Integer> places = new HashMap<>();
    for (int i = 0; i < items.size(); i++) {
      places.putIfAbsent(storedIdentity(items.get(i)), i);
    }
    return places;
  }

  private static List<Json> additions(JsonArray patch) {
    return patch.items().stream()
        .filter(item -> item.at(StrategicMergePatch.DIRECTIVE) == null)
        .toList();
  }

  /// What tells apart an item of a patch, which must have the key.
  private Json identity(Json item) {
    Json identity = storedIdentity(item);
    if (identity == JsonNull.NULL && !type.patchKey().isEmpty()) {
      throw StrategicMergePatch.malformed(
          "map: " + item + " does not contain declared merge key: " + type.patchKey());
    }
    return identity;
  }

  /// A stored item may lack its key, which must not make its object impossible to patch.
  private Json storedIdentity(Json item) {
    return type.patchKey().isEmpty()
        ? item
        : requireNonNullElse(item.at(type.patchKey()), JsonNull.NULL);
  }
}
