package kemudi.server.kinds.apiextensions;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import kemudi.model.api.apiextensions.ValidationRule;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.server.cel.Expression;
import kemudi.server.cel.Sizes;
import kemudi.server.structural.Rule;
import kemudi.server.structural.SchemaNode;
import kemudi.server.validation.FieldErrors;

/// Checks that a schema's CEL rules compile, and that no object can make them cost too much.
final class RuleCompilation {
  private static final long MOST_PER_RULE = 10_000_000;
  private static final long MOST_PER_SCHEMA = 100_000_000;
  private static final int MOST_BLAMED = 4;

  private record Cost(double amount, FieldErrors place) {}

  private final List<Cost> costs = new ArrayList<>();

  private RuleCompilation() {}

  static void check(SchemaNode root, FieldErrors errors) {
    RuleCompilation compilation = new RuleCompilation();
    compilation.place(root, 1, "", errors);
    double total = compilation.costs.stream().mapToDouble(Cost::amount).sum();
    if (total > MOST_PER_SCHEMA) {
      compilation.costs.stream()
          .filter(cost -> cost.amount() >= MOST_PER_SCHEMA / 100.0)
          .sorted(Comparator.comparingDouble(Cost::amount).reversed())
          .limit(MOST_BLAMED)
          .forEach(
              cost ->
                  cost.place()
                      .forbidden(
                          "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema"));
      errors.forbidden(
          excess(
              "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema",
              total,
              MOST_PER_SCHEMA));
    }
  }

  /// What can be said of a rule without compiling it.
  static void checkTexts(JsonObject json, FieldErrors errors) {
    ValidationRule rule = new ValidationRule(json);
    String message = rule.message().strip();
    if (rule.rule().isBlank()) {
      errors.at("rule").required("rule is not specified");
    } else if (!rule.message().isEmpty() && message.isEmpty()) {
      errors.at("message").invalid(rule.message(), "must be non-empty if specified");
    } else if (message.contains("\n")) {
      errors.at("message").invalid(rule.message(), "must not contain line breaks");
    } else if (rule.rule().strip().contains("\n")
        && message.isEmpty()
        && rule.messageExpression().isBlank()) {
      errors.at("message").required("message must be specified if rule contains line breaks");
    }
    if (!rule.messageExpression().isEmpty() && rule.messageExpression().isBlank()) {
      errors.at("messageExpression").required("messageExpression must be non-empty if specified");
    }
    if (rule.reason() != null) {
      errors
          .at("reason")
          .requireOneOf(
              rule.reasonOr(""),
              "FieldValueDuplicate",
              "FieldValueForbidden",
              "FieldValueInvalid",
              "FieldValueRequired");
    }
  }

  /// Checks the rules at and below a place.
  ///
  /// @param times how often the place can occur in an object, which may be infinite
  /// @param unkeyed the path of the list above whose items have no older selves, or ""
  private void place(SchemaNode node, double times, String unkeyed, FieldErrors errors) {
    if (!node.hasRules()) {
      return;
    }
    double bounded = Double.isFinite(times) ? times : (double) Sizes.mostInRequest(node.json());
    errors
        .at(SchemaNode.RULES)
        .each(node.rules(), (rule, at) -> rule(rule, node, bounded, unkeyed, at));
    String limit = node.items() != null ? "maxItems" : node.others() != null ? "maxProperties" : "";
    double each =
        limit.isEmpty()
            ? 1
            : node.json().get(limit) instanceof JsonNumber most
                ? most.doubleValue()
                : Double.POSITIVE_INFINITY;
    String below =
        unkeyed.isEmpty() && node.items() != null && !node.isKeyed() ? errors.path() : unkeyed;
    SchemaChecks.eachChild(node, errors, (child, at) -> place(child, times * each, below, at));
  }

  private void rule(Rule rule, SchemaNode node, double times, String unkeyed, FieldErrors errors) {
    ValidationRule source = rule.source();
    compiled(rule.test(), source, "rule", times, errors);
    compiled(rule.message(), source, "messageExpression", 1, errors);
    errors
        .at("fieldPath")
        .require(rule.blamed(node, errors).isPresent(), source.fieldPath(), "must be a valid path");
    if (rule.isTransition()) {
      errors
          .at("rule")
          .require(
              unkeyed.isEmpty(),
              source.rule(),
              "oldSelf cannot be used on the uncorrelatable portion of the schema within "
                  + unkeyed);
    } else if (source.optionalOldSelf() != null) {
      errors
          .at("optionalOldSelf")
          .invalid(source.optionalOldSelf(), "may not be set if oldSelf is not used in rule");
    }
  }

  private void compiled(
      Rule.Compiled compiled,
      ValidationRule source,
      String field,
      double times,
      FieldErrors errors) {
    FieldErrors at = errors.at(field);
    at.require(compiled.failure().isEmpty(), source, compiled.failure());
    Expression expression = compiled.expression();
    double cost = expression == null ? 0 : times * (double) expression.estimatedCost();
    costs.add(new Cost(cost, at));
    if (cost > MOST_PER_RULE) {
      at.forbidden(excess("estimated " + field + " cost", cost, MOST_PER_RULE));
    }
  }

  private static String excess(String what, double cost, long limit) {
    double factor = cost / (double) limit;
    return what
        + " exceeds budget by factor of "
        + (factor > 100
            ? "more than 100"
            : String.format(Locale.ROOT, factor < 1.5 ? "%f" : "%.1f", factor))
        + "x (try simplifying the rule, or adding maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared); the budget is "
        + limit;
  }
}
