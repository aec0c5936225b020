package kemudi.server.apply;

import java.time.Instant;
import java.util.List;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.model.schema.Schema;
import kemudi.server.patch.MergePatch;

/// One object of a kind, written as the API writes it but for the kind's own defaults.
final class Writes {
  private final Schema.Struct schema;
  private final JsonObject identity;
  private Instant now = Instant.parse("2025-01-01T00:00:00Z");
  private JsonObject live;

  Writes(ResourceType<?> type, Schema.Struct schema) {
    this.schema = schema;
    this.identity = type.empty().json();
  }

  Writes(ResourceType<?> type) {
    this(type, BuiltInSchemas.named(type.definition()));
  }

  JsonObject live() {
    return live;
  }

  Writes apply(String manager, String yaml) {
    return apply(manager, YamlReader.readObject(yaml), false);
  }

  Writes apply(String manager, JsonObject config, boolean force) {
    live =
        Normalizer.normalize(door("").apply(live, typed(config), manager, force, tick()), schema);
    return this;
  }

  /// Creates the object, or changes it by a merge patch.
  Writes update(String manager, String yaml) {
    return update("", manager, YamlReader.readObject(yaml));
  }

  Writes update(String subresource, String manager, JsonObject patch) {
    JsonObject updated =
        Normalizer.normalize(
            MergePatch.apply(live == null ? identity : live, typed(patch)), schema);
    live = door(subresource).recordUpdate(live, updated, manager, tick());
    return this;
  }

  List<Owner> owners() {
    return Owners.entriesOf(live).objects().stream().map(Owner::of).toList();
  }

  List<String> managers() {
    return owners().stream().map(Owner::manager).toList();
  }

  List<String> ownedBy(String manager) {
    return owners().stream()
        .filter(owner -> owner.manager().equals(manager))
        .flatMap(owner -> owner.fields().paths().stream())
        .toList();
  }

  private FieldOwnership door(String subresource) {
    return new FieldOwnership(
        schema,
        identity.string("apiVersion"),
        subresource,
        key -> !key.equals(subresource.equals("status") ? "spec" : "status"),
        List.of());
  }

  private JsonObject typed(JsonObject body) {
    return MergePatch.apply(body, identity);
  }

  private Instant tick() {
    now = now.plusSeconds(1);
    return now;
  }
}
