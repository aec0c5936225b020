package kemudi.server.apply;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.jspecify.annotations.Nullable;

/// A set of paths into an object, held as a `FieldsV1` tree: each key is a step (see [Steps]), an
/// empty object is a member, and `"."` marks a member that also has members beneath it.
///
/// @param tree null for the empty set
record FieldSet(@Nullable JsonObject tree) {
  static final FieldSet NONE = new FieldSet(null);

  /// The path that has no further step.
  static final FieldSet HERE = new FieldSet(JsonObject.EMPTY);

  private static final String SELF = ".";

  /// Takes the `fieldsV1` of an entry, where an empty object means no fields.
  static FieldSet ofFieldsV1(JsonObject fields) {
    return of(false, fields.without(SELF));
  }

  static FieldSet of(boolean here, JsonObject beneath) {
    if (beneath.isEmpty()) {
      return here ? HERE : NONE;
    }
    return new FieldSet(beneath.with(SELF, here ? JsonObject.EMPTY : null));
  }

  /// Reads what a client wrote, or throws [MalformedException].
  static FieldSet parse(Json fields) {
    JsonObject tree = JsonReader.expectObject(fields);
    Builder set = new Builder();
    tree.without(SELF).forEach((step, child) -> set.put(Steps.canonical(step), parse(child)));
    return set.build(tree.isEmpty() || tree.has(SELF));
  }

  JsonObject toFieldsV1() {
    return requireNonNullElse(tree, JsonObject.EMPTY);
  }

  boolean isEmpty() {
    return tree == null;
  }

  boolean containsHere() {
    return tree != null && (tree.isEmpty() || tree.has(SELF));
  }

  FieldSet under(String step) {
    return tree != null && tree.get(step) instanceof JsonObject child ? new FieldSet(child) : NONE;
  }

  /// How many steps its longest path has.
  int depth() {
    JsonObject steps = toFieldsV1();
    int deepest = 0;
    for (int i = 0; i < steps.size(); i++) {
      deepest = Math.max(deepest, 1 + new FieldSet((JsonObject) steps.valueAt(i)).depth());
    }
    return deepest;
  }

  FieldSet union(FieldSet other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    JsonObject.Builder both = new JsonObject.Builder();
    JsonObject mine = beneath();
    mine.forEach((step, _) -> both.put(step, under(step).union(other.under(step)).toFieldsV1()));
    other
        .beneath()
        .forEach(
            (step, child) -> {
              if (!mine.has(step)) {
                both.put(step, child);
              }
            });
    return of(containsHere() || other.containsHere(), both.build());
  }

  FieldSet minus(FieldSet other) {
    if (isEmpty() || other.isEmpty()) {
      return this;
    }
    return map(
        containsHere() && !other.containsHere(), (step, child) -> child.minus(other.under(step)));
  }

  FieldSet intersection(FieldSet other) {
    if (isEmpty() || other.isEmpty()) {
      return NONE;
    }
    return map(
        containsHere() && other.containsHere(),
        (step, child) -> child.intersection(other.under(step)));
  }

  /// Changes what is under each step.
  FieldSet map(boolean here, BiFunction<String, FieldSet, FieldSet> change) {
    return of(
        here,
        beneath()
            .map((step, child) -> change.apply(step, new FieldSet((JsonObject) child)).tree()));
  }

  /// Each member as messages show it, such as `.spec.ports[port=80].name`; at each level the
  /// members come before what lies beneath them.
  List<String> paths() {
    List<String> paths = new ArrayList<>();
    addPaths("", paths);
    return paths;
  }

  private void addPaths(String prefix, List<String> paths) {
    List<String> steps = beneath().keys();
    steps.stream()
        .filter(step -> under(step).containsHere())
        .forEach(step -> paths.add(prefix + Steps.describe(step)));
    steps.forEach(step -> under(step).addPaths(prefix + Steps.describe(step), paths));
  }

  private JsonObject beneath() {
    return toFieldsV1().without(SELF);
  }

  /// Gathers what lies under each step.
  static final class Builder {
    private final JsonObject.Builder steps = new JsonObject.Builder();

    void put(String step, FieldSet set) {
      if (!set.isEmpty()) {
        steps.put(step, set.toFieldsV1());
      }
    }

    FieldSet build(boolean here) {
      return of(here, steps.build());
    }
  }
}
