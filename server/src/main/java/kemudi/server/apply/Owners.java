package kemudi.server.apply;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;

/// An object's `metadata.managedFields` while one write works on them.
final class Owners {
  static final String FIELD = "managedFields";

  /// Past this many, the oldest updaters are folded into one, so that the list cannot grow for
  /// ever.
  private static final int MAX_UPDATERS = 10;

  private final Map<List<String>, Owner> owners = new HashMap<>();

  /// Reads entries that this server wrote.
  static Owners stored(JsonArray entries) {
    Owners owners = new Owners();
    entries.objects().forEach(entry -> owners.put(Owner.of(entry)));
    return owners;
  }

  /// Reads entries that a client wrote; none if any is unusable.
  static Optional<Owners> sent(JsonArray entries) {
    Owners owners = new Owners();
    for (JsonObject entry : entries.objects()) {
      Owner owner = Owner.of(entry);
      if (!(owner.isApplier() || owner.operation().equals(Owner.UPDATE))
          || owner.apiVersion().isEmpty()
          || !entry.string("fieldsType").equals("FieldsV1")) {
        return Optional.empty();
      }
      try {
        Json fields = requireNonNullElse(entry.get("fieldsV1"), JsonObject.EMPTY);
        owners.put(owner.owning(FieldSet.parse(fields).minus(FieldSet.HERE)));
      } catch (MalformedException _) {
        return Optional.empty();
      }
    }
    return Optional.of(owners);
  }

  static JsonArray entriesOf(JsonObject object) {
    return object.object("metadata").array(FIELD);
  }

  static JsonObject withoutEntries(JsonObject object) {
    return object.has("metadata")
        ? object.edit("metadata", metadata -> metadata.without(FIELD))
        : object;
  }

  boolean isEmpty() {
    return owners.isEmpty();
  }

  List<Owner> all() {
    return List.copyOf(owners.values());
  }

  /// Removes and returns the entry for this owner, or gives the owner back if it has none.
  Owner take(Owner owner) {
    return requireNonNullElse(owners.remove(owner.identity()), owner);
  }

  void put(Owner owner) {
    owners.put(owner.identity(), owner);
  }

  /// Changes what each owns, and forgets those left with nothing.
  void edit(UnaryOperator<FieldSet> change) {
    owners.replaceAll((_, owner) -> owner.owning(change.apply(owner.fields())));
    owners.values().removeIf(owner -> owner.fields().isEmpty());
  }

  /// Folds the oldest updaters of each API version into one until few enough are left.
  void cap() {
    if (owners.size() <= MAX_UPDATERS) {
      return;
    }
    List<Owner> updaters =
        all().stream().filter(owner -> !owner.isApplier()).sorted(Owner.ORDER).toList();
    int appliers = owners.size() - updaters.size();
    Map<String, Owner> oldest = new HashMap<>();
    for (Owner next : updaters) {
      Owner first = oldest.putIfAbsent(next.apiVersion(), next);
      if (first != null && owners.size() - appliers > MAX_UPDATERS) {
        Owner ancient =
            new Owner(
                "ancient-changes", Owner.UPDATE, next.apiVersion(), "", next.time(), FieldSet.NONE);
        put(
            ancient.owning(
                take(ancient).fields().union(take(first).fields()).union(take(next).fields())));
      }
    }
  }

  /// The object with these entries; `previous` is used instead if it is equal, to keep it shared.
  JsonObject writeTo(JsonObject object, JsonArray previous) {
    if (owners.isEmpty()) {
      return withoutEntries(object);
    }
    JsonArray entries =
        JsonArray.from(owners.values().stream().sorted(Owner.ORDER).toList(), Owner::toJson);
    return object.edit(
        "metadata",
        metadata -> metadata.with(FIELD, entries.equals(previous) ? previous : entries));
  }
}
