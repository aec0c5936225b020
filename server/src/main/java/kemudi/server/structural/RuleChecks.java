package kemudi.server.structural;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.apiextensions.ValidationRule;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.server.cel.Budget;
import kemudi.server.cel.Expression;
import kemudi.server.cel.ExpressionException;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Runs the CEL rules of one object, within one budget.
final class RuleChecks {
  private static final int LONGEST_MESSAGE = 5 * 1024;

  private final Budget budget = new Budget(Budget.PER_REQUEST);
  private boolean isStopped;

  void check(Json value, @Nullable Json given, @Nullable SchemaNode schema, FieldErrors at) {
    if (schema == null || !schema.hasRules() || value instanceof JsonNull || isStopped) {
      return;
    }
    Json old = given instanceof JsonNull ? null : given;
    boolean isUnchanged = value.equals(old);
    for (Rule rule : schema.rules()) {
      boolean applies =
          rule.isTransition()
              ? (old != null || rule.source().optionalOldSelfOr(false))
              : !isUnchanged;
      if (applies && !isStopped) {
        run(rule, value, old, schema, at);
      }
    }
    if (value instanceof JsonObject object) {
      object.forEach(
          (key, field) ->
              check(
                  field,
                  old == null ? null : old.at(key),
                  schema.member(key),
                  schema.others() == null ? at.at(key) : at.key(key)));
    } else if (value instanceof JsonArray array && (schema.isKeyed() || !isUnchanged)) {
      Map<Json, Json> before = schema.correlated(old);
      at.each(
          array.items(),
          (item, place) ->
              check(
                  item,
                  before.isEmpty() ? null : before.get(schema.identity(item)),
                  schema.items(),
                  place));
    }
  }

  private void run(Rule rule, Json value, @Nullable Json old, SchemaNode schema, FieldErrors at) {
    Expression test = rule.test().expression();
    if (test == null) {
      at.invalid(schema.type(), "rule compile error: " + rule.test().failure());
      return;
    }
    Map<String, Object> values = new HashMap<>(Map.of("self", value));
    if (rule.source().optionalOldSelfOr(false)) {
      values.put("oldSelf", Optional.ofNullable(old));
    } else if (old != null) {
      values.put("oldSelf", old);
    }
    try {
      if (!test.evaluate(values, budget).equals(true)) {
        report(rule, schema.type(), message(rule, values), rule.blamed(schema, at).orElse(at));
      }
    } catch (ExpressionException e) {
      isStopped = e.reason() != ExpressionException.Reason.EVALUATION;
      String name =
          (rule.source().message().isEmpty() ? rule.source().rule() : rule.source().message())
              .strip();
      at.invalid(
          schema.type(),
          switch (e.reason()) {
            case BUDGET -> String.valueOf(e.getMessage());
            case CALL_LIMIT ->
                "'"
                    + e.getMessage()
                    + "': no further validation rules will be run due to call cost exceeds limit for rule: "
                    + name;
            case COMPILATION, EVALUATION -> e.getMessage() + " evaluating rule: " + name;
          });
    }
  }

  /// A computed message that fails, or is not one short line, gives way to the fixed one.
  private String message(Rule rule, Map<String, Object> values) {
    Expression computed = rule.message().expression();
    try {
      String text = computed == null ? "" : computed.evaluate(values, budget).toString().strip();
      if (!text.isEmpty() && text.length() <= LONGEST_MESSAGE && !text.contains("\n")) {
        return text;
      }
    } catch (ExpressionException e) {
      if (e.reason() != ExpressionException.Reason.EVALUATION) {
        throw e;
      }
    }
    ValidationRule source = rule.source();
    return source.message().isEmpty()
        ? "failed rule: " + source.rule().strip()
        : source.message().strip();
  }

  private static void report(Rule rule, String type, String message, FieldErrors at) {
    switch (rule.source().reasonOr("")) {
      case "FieldValueForbidden" -> at.forbidden(message);
      case "FieldValueRequired" -> at.required(message);
      case "FieldValueDuplicate" -> at.duplicate(type);
      default -> at.invalid(type, message);
    }
  }
}
