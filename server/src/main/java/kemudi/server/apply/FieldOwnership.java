package kemudi.server.apply;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.model.schema.Schema;
import kemudi.model.value.Times;
import kemudi.server.rules.OtherVersion;
import org.jspecify.annotations.Nullable;

/// Keeps `metadata.managedFields` for the writes that come through one door of one kind: its main
/// resource or a subresource.
public final class FieldOwnership {
  /// What identifies an object or is the server's to set, and so has no owner.
  private static final FieldSet UNOWNED =
      FieldSet.ofFieldsV1(
          JsonReader.readObject(
              """
              {"f:apiVersion": {}, "f:kind": {}, "f:metadata": {
                ".": {}, "f:name": {}, "f:namespace": {}, "f:uid": {}, "f:resourceVersion": {},
                "f:generation": {}, "f:creationTimestamp": {}, "f:selfLink": {}, "f:managedFields": {}}}
              """));

  /// A field's entry lies deeper than the field, and must still be readable inside a list or a
  /// review.
  private static final int MAX_FIELD_DEPTH = Json.MAX_DEPTH - 10;

  /// The entries with which a client asks to forget all owners.
  private static final JsonArray RESET = JsonArray.of(JsonObject.EMPTY);

  /// The metadata that a kind's status door puts back, beyond what `writable` can say.
  private static final Map<String, Set<String>> KEPT_FROM_STATUS =
      Map.of(
          "io.k8s.api.apps.v1.Deployment", Set.of("f:labels"),
          "io.k8s.api.core.v1.Pod", Set.of("f:deletionTimestamp", "f:ownerReferences"));

  private final Schema.Struct type;
  private final String apiVersion;
  private final String subresource;
  private final Predicate<String> writable;
  private final List<OtherVersion> otherVersions;

  /// Takes "" as the subresource of the main door, and as `writable` the top-level keys that a
  /// write through this door can change.
  public FieldOwnership(
      Schema.Struct type,
      String apiVersion,
      String subresource,
      Predicate<String> writable,
      List<OtherVersion> otherVersions) {
    this.type = type;
    this.apiVersion = apiVersion;
    this.subresource = subresource;
    this.writable = writable;
    this.otherVersions = otherVersions;
  }

  /// Gives `manager` the fields that a create, update or plain patch changed, and returns `updated`
  /// with its entries. Both trees are normalized and defaulted. An object that has no entries is
  /// not tracked until someone applies to it.
  public JsonObject recordUpdate(
      @Nullable JsonObject live, JsonObject updated, String manager, Instant now) {
    JsonArray stored = live == null ? JsonArray.EMPTY : Owners.entriesOf(live);
    Owners owners = startingOwners(stored, Owners.entriesOf(updated));
    if (live == null || !owners.isEmpty()) {
      record(owners, live == null ? blank(type) : live, updated, manager, now);
    }
    return owners.writeTo(updated, stored);
  }

  /// Merges `config`, as the client sent it, into the live object for `manager`. The result has its
  /// entries, and has yet to be normalized and defaulted.
  public JsonObject apply(
      @Nullable JsonObject live, JsonObject config, String manager, boolean force, Instant now) {
    check(config);
    JsonObject before = live == null ? blank(type) : Owners.withoutEntries(live);
    JsonArray stored = live == null ? JsonArray.EMPTY : Owners.entriesOf(live);
    Owners owners = Owners.stored(stored);
    if (live != null && owners.isEmpty()) {
      record(owners, blank(type), before, "before-first-apply", now);
    }
    owners.edit(fields -> Parts.fitted(fields, type));

    JsonObject wanted = Owners.withoutEntries(config);
    FieldSet stated = Parts.stated(wanted, type);
    Owner applier = new Owner(manager, Owner.APPLY, apiVersion, subresource, "", FieldSet.NONE);
    Owner previous = owners.take(applier);
    FieldSet kept =
        owners.all().stream().map(Owner::fields).reduce(stated.union(UNOWNED), FieldSet::union);
    JsonObject merged =
        Parts.fields(
            Merge.overlay(Merge.prune(before, type, previous.fields(), kept), wanted, type));

    Changes changes = changes(before, merged).and(changesElsewhere(owners, before, merged));
    boolean kubectl = manager.equals(LastApplied.MANAGER);
    if (!force) {
      FieldSet waived = kubectl ? LastApplied.untouched(before, type, apiVersion) : FieldSet.NONE;
      Conflicts.refuse(changes.written().minus(waived), owners);
    }
    FieldSet lost = changes.all();
    owners.edit(fields -> fields.minus(lost));
    FieldSet owned = ownable(stated);
    if (!owned.isEmpty()) {
      owners.put(
          applier.owning(owned).at(merged.equals(before) ? previous.time() : Times.seconds(now)));
    }
    return owners.writeTo(kubectl ? LastApplied.refresh(merged, config) : merged, stored);
  }

  /// Whether two versions differ in nothing but the times of their entries. An apply cannot know
  /// that defaults will undo all that it changed, and such a write must not be stored.
  public static boolean sameButForTimes(JsonObject live, JsonObject updated) {
    return Owners.withoutEntries(live).equals(Owners.withoutEntries(updated))
        && timeless(live).equals(timeless(updated));
  }

  private static Set<JsonObject> timeless(JsonObject object) {
    return Owners.entriesOf(object).objects().stream()
        .map(entry -> entry.without("time"))
        .collect(Collectors.toSet());
  }

  /// A client may rewrite the entries at the main door. One that knows nothing of them, and so
  /// sends none or mangles them, leaves them as they are.
  private Owners startingOwners(JsonArray stored, JsonArray sent) {
    if (!subresource.isEmpty() || sent.isEmpty() || sent.equals(stored)) {
      return Owners.stored(stored);
    }
    return sent.equals(RESET)
        ? new Owners()
        : Owners.sent(sent).orElseGet(() -> Owners.stored(stored));
  }

  private void record(
      Owners owners, JsonObject before, JsonObject after, String manager, Instant now) {
    Changes changes = changes(Owners.withoutEntries(before), Owners.withoutEntries(after));
    FieldSet lost = changes.and(changesElsewhere(owners, before, after)).all();
    owners.edit(fields -> fields.minus(lost));
    if (!changes.written().isEmpty()) {
      Owner updater =
          owners.take(new Owner(manager, Owner.UPDATE, apiVersion, subresource, "", FieldSet.NONE));
      owners.put(updater.owning(updater.fields().union(changes.written())).at(Times.seconds(now)));
    }
    owners.cap();
  }

  private Changes changes(JsonObject before, JsonObject after) {
    return ownable(Changes.between(before, after, type));
  }

  /// The same write as it looks to the owners that came through other versions.
  private Changes changesElsewhere(Owners owners, JsonObject before, JsonObject after) {
    return otherVersions.stream()
        .filter(
            other ->
                owners.all().stream()
                    .anyMatch(owner -> owner.apiVersion().equals(other.type().apiVersion())))
        .map(
            other ->
                ownable(
                    Changes.between(
                        other.convert().apply(Owners.withoutEntries(before)),
                        other.convert().apply(Owners.withoutEntries(after)),
                        BuiltInSchemas.named(other.type().definition()))))
        .reduce(Changes.NONE, Changes::and);
  }

  private Changes ownable(Changes changes) {
    return new Changes(ownable(changes.written()), ownable(changes.removed()));
  }

  private FieldSet ownable(FieldSet fields) {
    if (fields.depth() > MAX_FIELD_DEPTH) {
      throw ApiException.badRequest(
          "the object's fields nest deeper than the limit of " + MAX_FIELD_DEPTH + " levels");
    }
    Set<String> kept =
        subresource.equals("status")
            ? KEPT_FROM_STATUS.getOrDefault(type.name(), Set.of())
            : Set.of();
    return fields
        .minus(UNOWNED)
        .map(
            false,
            (step, child) -> {
              if (!writable.test(Steps.fieldName(step))) {
                return FieldSet.NONE;
              }
              return step.equals("f:metadata")
                  ? child.map(false, (inner, set) -> kept.contains(inner) ? FieldSet.NONE : set)
                  : child;
            });
  }

  private void check(JsonObject config) {
    String versionAndKind =
        "%s%s, Kind=%s"
            .formatted(
                config.string("apiVersion").contains("/") ? "" : "/",
                config.string("apiVersion"),
                config.string("kind"));
    if (!config.string("apiVersion").equals(apiVersion)) {
      throw ApiException.badRequest("invalid object type: " + versionAndKind);
    }
    if (!Owners.entriesOf(config).isEmpty()) {
      throw ApiException.badRequest("metadata.managedFields must be nil");
    }
    List<String> errors = TypeCheck.errors(config, type);
    if (!errors.isEmpty()) {
      JsonObject metadata = config.object("metadata");
      // The sender's mistake, but upstream answers it with a 500 that has no reason.
      throw ApiException.of(
          500,
          "",
          "failed to create typed patch object (%s/%s; %s): %s"
              .formatted(
                  metadata.string("namespace"),
                  metadata.string("name"),
                  versionAndKind,
                  errors.size() == 1
                      ? errors.getFirst()
                      : "errors:\n  " + String.join("\n  ", errors)));
    }
  }

  /// What a new object is compared with: only the fields that are written even when unset. So a
  /// creator owns what is inside `spec`, but not `spec` itself.
  private static JsonObject blank(Schema.Struct type) {
    return withoutDefaults(Normalizer.normalize(JsonObject.EMPTY, type), type);
  }

  private static JsonObject withoutDefaults(JsonObject object, Schema.Struct type) {
    return object.map(
        (key, value) -> {
          Schema.Field field = requireNonNull(type.field(key));
          if (field.defaultValue() != null) {
            return null;
          }
          return value instanceof JsonObject inner && field.schema() instanceof Schema.Struct struct
              ? withoutDefaults(inner, struct)
              : value;
        });
  }
}
