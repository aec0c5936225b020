package kemudi.server.structural;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.server.cel.library.Patterns;
import kemudi.server.cel.library.StringFormats;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// OpenAPI's own keywords: types, ranges, patterns, formats and their combinations.
final class ValueChecks {
  /// Upstream blames a failed combination on the whole value, and names the place in its message.
  private final FieldErrors whole;

  private int visited;

  ValueChecks(FieldErrors whole) {
    this.whole = whole;
  }

  /// Takes a `node` where the schema is part of the structure, and none within a combination.
  void check(
      Json value,
      @Nullable Json old,
      JsonObject schema,
      @Nullable SchemaNode node,
      FieldErrors at) {
    if (value.equals(old) || (value instanceof JsonNull && schema.isTrue("nullable"))) {
      return;
    }
    visited++;
    type(value, schema, at);
    combinations(value, schema, at);
    switch (value) {
      case JsonString(String text) -> string(text, schema, at);
      case JsonNumber number -> number(number, schema, at);
      case JsonArray array -> array(array, old, schema, node, at);
      case JsonObject object -> object(object, old, schema, node, at);
      case JsonBoolean _, JsonNull _ -> {}
    }
    JsonArray allowed = schema.array("enum");
    if (!allowed.isEmpty() && !allowed.items().contains(value)) {
      at.notSupported(
          value,
          allowed.items().stream()
              .map(each -> each instanceof JsonString(String text) ? text : each.toString())
              .toList());
    }
  }

  private static void type(Json value, JsonObject schema, FieldErrors at) {
    String wanted =
        schema.isTrue(SchemaNode.INT_OR_STRING) ? "integer,string" : schema.string("type");
    String actual =
        switch (value) {
          case JsonNumber number -> number.isWhole() ? "integer" : "number";
          case JsonBoolean _ -> "boolean";
          default -> value.typeName();
        };
    if (!wanted.isEmpty()
        && !wanted.contains(actual)
        && !(wanted.equals("number") && actual.equals("integer"))) {
      notOfType(actual, wanted, at);
    }
  }

  private static void notOfType(String actual, String wanted, FieldErrors at) {
    at.wrongType(
        actual,
        at.path() + " in body must be of type " + wanted + ": " + FieldErrors.shown(actual));
  }

  private static void should(Object value, String what, FieldErrors at) {
    at.invalid(value, at.path() + " in body should " + what);
  }

  private static void string(String text, JsonObject schema, FieldErrors at) {
    int length = text.codePointCount(0, text.length());
    if (schema.has("maxLength") && length > schema.integer("maxLength")) {
      at.tooLong(schema.integer("maxLength"));
    } else if (length < schema.integer("minLength")) {
      should(text, "be at least " + schema.integer("minLength") + " chars long", at);
    } else if (schema.has("pattern") && !Patterns.isFound(text, schema.string("pattern"))) {
      should(text, "match '" + schema.string("pattern") + "'", at);
    }
    if (schema.has("format") && !StringFormats.accepts(schema.string("format"), text)) {
      notOfType(text, schema.string("format"), at);
    }
  }

  private void number(JsonNumber number, JsonObject schema, FieldErrors at) {
    BigDecimal value = exact(number);
    if (schema.string("type").equals("integer")
        && schema.string("format").equals("int32")
        && number.longValue() != (int) number.longValue()) {
      whole.invalid("", "Checked value must be of type integer with format int32 in " + at.path());
    }
    if (schema.get("multipleOf") instanceof JsonNumber factor
        && (exact(factor).signum() <= 0 || value.remainder(exact(factor)).signum() != 0)) {
      should(number, "be a multiple of " + factor, at);
    }
    boolean isAbove = schema.isTrue("exclusiveMinimum");
    if (schema.get("minimum") instanceof JsonNumber least
        && value.compareTo(exact(least)) < (isAbove ? 1 : 0)) {
      should(number, "be greater than " + (isAbove ? "" : "or equal to ") + least, at);
    }
    boolean isBelow = schema.isTrue("exclusiveMaximum");
    if (schema.get("maximum") instanceof JsonNumber most
        && exact(most).compareTo(value) < (isBelow ? 1 : 0)) {
      should(number, "be less than " + (isBelow ? "" : "or equal to ") + most, at);
    }
  }

  private static BigDecimal exact(JsonNumber number) {
    return new BigDecimal(number.toString());
  }

  private static void count(int size, JsonObject schema, String noun, FieldErrors at) {
    if (size < schema.integer("min" + noun)) {
      should(
          size,
          "have at least " + schema.integer("min" + noun) + " " + noun.toLowerCase(Locale.ROOT),
          at);
    }
    if (schema.has("max" + noun) && size > schema.integer("max" + noun)) {
      at.tooMany(size, schema.integer("max" + noun));
    }
  }

  private void array(
      JsonArray array,
      @Nullable Json old,
      JsonObject schema,
      @Nullable SchemaNode node,
      FieldErrors at) {
    count(array.size(), schema, "Items", at);
    Map<Json, Json> before = node == null ? Map.of() : node.correlated(old);
    at.each(
        array.items(),
        (item, place) ->
            check(
                item,
                (node == null || before.isEmpty()) ? null : before.get(node.identity(item)),
                schema.object("items"),
                node == null ? null : node.items(),
                place));
  }

  private void object(
      JsonObject object,
      @Nullable Json old,
      JsonObject schema,
      @Nullable SchemaNode node,
      FieldErrors at) {
    count(object.size(), schema, "Properties", at);
    object.forEach(
        (key, value) -> {
          Json declared = schema.at("properties", key);
          Json part = declared == null ? schema.get("additionalProperties") : declared;
          if (part instanceof JsonObject field) {
            check(
                value,
                old == null ? null : old.at(key),
                field,
                node == null ? null : node.member(key),
                at.at(key));
          } else if (part == JsonBoolean.FALSE) {
            at.invalid(key, at.at(key).path() + " in body is a forbidden property");
          }
        });
    schema.array("required").strings().stream()
        .filter(key -> !object.has(key))
        .forEach(key -> at.at(key).required(""));
    if (schema.isTrue(SchemaNode.EMBEDDED)) {
      EmbeddedChecks.check(object, at);
    }
  }

  /// How a value fared against one branch of a combination.
  private record Trial(JsonObject branch, boolean passed, int visited) {}

  private List<Trial> trials(Json value, List<JsonObject> branches) {
    return branches.stream()
        .map(
            branch -> {
              FieldErrors found = new FieldErrors();
              ValueChecks checks = new ValueChecks(found);
              checks.check(value, null, branch, null, found);
              visited += checks.visited;
              return new Trial(branch, found.count() == 0, checks.visited);
            })
        .toList();
  }

  private void combinations(Json value, JsonObject schema, FieldErrors at) {
    if (schema.has("anyOf")) {
      List<Trial> trials = trials(value, schema.array("anyOf").objects());
      if (trials.stream().noneMatch(Trial::passed)) {
        must("validate at least one schema (anyOf)", at);
        blameClosest(value, trials, at);
      }
    }
    if (schema.has("oneOf")) {
      List<Trial> trials = trials(value, schema.array("oneOf").objects());
      long passed = trials.stream().filter(Trial::passed).count();
      if (passed == 0) {
        must("validate one and only one schema (oneOf). Found none valid", at);
        blameClosest(value, trials, at);
      } else if (passed > 1) {
        must(
            "validate one and only one schema (oneOf). Found " + passed + " valid alternatives",
            at);
      }
    }
    int before = at.count();
    schema.array("allOf").objects().forEach(branch -> check(value, null, branch, null, at));
    if (at.count() > before) {
      must("validate all the schemas (allOf)", at);
    }
    if (schema.get("not") instanceof JsonObject branch
        && trials(value, List.of(branch)).getFirst().passed()) {
      must("not validate the schema (not)", at);
    }
  }

  /// The branch that has most to say about the value is likely the one that was meant.
  private void blameClosest(Json value, List<Trial> trials, FieldErrors at) {
    trials.stream()
        .reduce((best, next) -> next.visited() > best.visited() ? next : best)
        .ifPresent(closest -> check(value, null, closest.branch(), null, at));
  }

  private void must(String what, FieldErrors at) {
    whole.invalid("", "\"" + at.path() + "\" must " + what);
  }
}
