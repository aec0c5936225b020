package kemudi.server.structural;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks a value against all that its schema says. What an update leaves as it was is not blamed,
/// so a schema can be tightened under the objects that exist.
public final class Validation {
  /// After these, a rule could meet a value that its types or its estimated cost ruled out.
  private static final Set<String> BLOCKING =
      Set.of(
          "FieldValueNotSupported",
          "FieldValueRequired",
          "FieldValueTooLong",
          "FieldValueTooMany",
          "FieldValueTypeInvalid");

  private Validation() {}

  public static void check(Json value, @Nullable Json old, SchemaNode schema, FieldErrors errors) {
    new ValueChecks(errors).check(value, old, schema.json(), schema, errors);
    FieldErrors before = new FieldErrors();
    if (old != null) {
      duplicates(old, schema, before);
    }
    if (before.count() == 0) {
      duplicates(value, schema, errors);
    }
    if (!schema.hasRules()) {
      return;
    }
    if (errors.all().stream().anyMatch(error -> BLOCKING.contains(error.reason()))) {
      errors.invalid(
          null,
          "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation");
    } else {
      new RuleChecks().check(value, old, schema, errors);
    }
  }

  /// Checks a default, whatever else has been reported about its definition.
  public static void checkDefault(Json value, SchemaNode schema, FieldErrors errors) {
    int before = errors.count();
    new ValueChecks(errors).check(value, null, schema.json(), schema, errors);
    if (errors.count() == before) {
      new RuleChecks().check(value, null, schema, errors);
    }
  }

  private static void duplicates(Json value, @Nullable SchemaNode schema, FieldErrors errors) {
    if (schema == null) {
      return;
    }
    if (value instanceof JsonObject object) {
      object.forEach(
          (key, field) ->
              duplicates(
                  field,
                  schema.member(key),
                  schema.others() == null ? errors.at(key) : errors.key(key)));
    } else if (value instanceof JsonArray array) {
      boolean isUnique =
          schema.isKeyed() || schema.json().string(SchemaNode.LIST_TYPE).equals("set");
      Map<Json, Integer> seen = new HashMap<>();
      errors.each(
          array.items(),
          (item, at) -> {
            if (isUnique && seen.merge(schema.identity(item), 1, Integer::sum) == 2) {
              at.duplicate(schema.identity(item));
            }
            duplicates(item, schema.items(), at);
          });
    }
  }
}
