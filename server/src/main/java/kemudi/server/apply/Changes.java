package kemudi.server.apply;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.schema.Schema;
import org.jspecify.annotations.Nullable;

/// How one version of a value differs from the one before.
///
/// @param written the fields that were added or given another value
/// @param removed the fields that are gone
record Changes(FieldSet written, FieldSet removed) {
  static final Changes NONE = new Changes(FieldSet.NONE, FieldSet.NONE);

  /// Compares two values, either of which may be absent. Subtrees that both share cost nothing.
  static Changes between(@Nullable Json before, @Nullable Json after, Schema type) {
    if (Objects.equals(before, after)) {
      return NONE;
    }
    Builder changes = new Builder();
    boolean divided = false;
    if (Parts.hasFields(type)) {
      divided = changes.compareFields(Parts.fields(before), Parts.fields(after), type);
    } else if (type instanceof Schema.ListOf list && Parts.hasItems(list)) {
      divided =
          changes.compareItems(Parts.items(list, before), Parts.items(list, after), list.items());
    }
    boolean replaced =
        !divided
            || (type == Schema.Any.DEDUCED && !(isObjectOrNull(before) && isObjectOrNull(after)));
    return new Changes(
        changes.written.build(after != null && (before == null || replaced)),
        changes.removed.build(after == null));
  }

  Changes and(Changes others) {
    return new Changes(written.union(others.written), removed.union(others.removed));
  }

  private static boolean isObjectOrNull(@Nullable Json value) {
    return value instanceof JsonObject || value == JsonNull.NULL;
  }

  FieldSet all() {
    return written.union(removed);
  }

  private static final class Builder {
    private final FieldSet.Builder written = new FieldSet.Builder();
    private final FieldSet.Builder removed = new FieldSet.Builder();

    /// Returns whether either side has a field.
    boolean compareFields(JsonObject before, JsonObject after, Schema type) {
      after.forEach(
          (key, value) -> {
            Json old = before.get(key);
            if (!value.equals(old)) {
              put(Steps.field(key), between(old, value, Parts.typeOf(type, key)));
            }
          });
      before.forEach(
          (key, old) -> {
            if (!after.has(key)) {
              put(Steps.field(key), between(old, null, Parts.typeOf(type, key)));
            }
          });
      return !before.isEmpty() || !after.isEmpty();
    }

    /// Returns whether either side has an item.
    boolean compareItems(
        Map<String, List<Json>> before, Map<String, List<Json>> after, Schema type) {
      after.forEach(
          (step, now) -> put(step, betweenItems(before.getOrDefault(step, List.of()), now, type)));
      before.forEach(
          (step, old) -> {
            if (!after.containsKey(step)) {
              put(step, betweenItems(old, List.of(), type));
            }
          });
      return !before.isEmpty() || !after.isEmpty();
    }

    /// Items with the same keys cannot be told apart, so together they count as one value.
    private static Changes betweenItems(List<Json> before, List<Json> after, Schema type) {
      if (before.equals(after)) {
        return NONE;
      }
      Changes single =
          between(
              before.size() == 1 ? before.getFirst() : null,
              after.size() == 1 ? after.getFirst() : null,
              type);
      return new Changes(
          after.size() > 1 ? FieldSet.HERE : single.written(),
          before.size() > 1 && after.size() <= 1 ? FieldSet.HERE : single.removed());
    }

    private void put(String step, Changes changes) {
      written.put(step, changes.written());
      removed.put(step, changes.removed());
    }
  }
}
