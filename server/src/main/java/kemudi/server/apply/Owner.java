package kemudi.server.apply;

import java.util.Comparator;
import java.util.List;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;

/// One entry of `metadata.managedFields`.
///
/// @param time when it last changed the object, or "" if it never has
record Owner(
    String manager,
    String operation,
    String apiVersion,
    String subresource,
    String time,
    FieldSet fields) {
  static final String APPLY = "Apply";
  static final String UPDATE = "Update";

  /// The order of the entries: appliers first, and the oldest first among equals.
  static final Comparator<Owner> ORDER =
      Comparator.comparing(Owner::operation)
          .thenComparing(Owner::time)
          .thenComparing(Owner::manager)
          .thenComparing(Owner::apiVersion)
          .thenComparing(Owner::subresource);

  static Owner of(JsonObject entry) {
    return new Owner(
        entry.string("manager"),
        entry.string("operation"),
        entry.string("apiVersion"),
        entry.string("subresource"),
        entry.string("time"),
        FieldSet.ofFieldsV1(entry.object("fieldsV1")));
  }

  JsonObject toJson() {
    JsonObject.Builder entry = new JsonObject.Builder();
    entry.put("apiVersion", Json.of(apiVersion));
    entry.put("fieldsType", Json.of("FieldsV1"));
    entry.put("fieldsV1", fields.toFieldsV1());
    putIfSet(entry, "manager", manager);
    entry.put("operation", Json.of(operation));
    putIfSet(entry, "subresource", subresource);
    putIfSet(entry, "time", time);
    return entry.build();
  }

  private static void putIfSet(JsonObject.Builder entry, String key, String value) {
    if (!value.isEmpty()) {
      entry.put(key, Json.of(value));
    }
  }

  /// What makes two entries the same owner. An applier stays itself from one version to the next.
  List<String> identity() {
    return List.of(manager, operation, subresource, isApplier() ? "" : apiVersion);
  }

  boolean isApplier() {
    return operation.equals(APPLY);
  }

  Owner owning(FieldSet others) {
    return new Owner(manager, operation, apiVersion, subresource, time, others);
  }

  Owner at(String when) {
    return new Owner(manager, operation, apiVersion, subresource, when, fields);
  }

  /// How a conflict names it.
  String describe() {
    return Json.of(manager)
        + (subresource.isEmpty() ? "" : " with subresource " + Json.of(subresource))
        + (isApplier() ? "" : " using " + apiVersion);
  }
}
