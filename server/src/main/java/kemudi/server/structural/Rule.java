package kemudi.server.structural;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.apiextensions.ValidationRule;
import kemudi.model.json.JsonObject;
import kemudi.server.cel.Environment;
import kemudi.server.cel.Expression;
import kemudi.server.cel.ExpressionException;
import kemudi.server.cel.Shape;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// One of `x-kubernetes-validations`, compiled.
public record Rule(ValidationRule source, Compiled test, Compiled message) {
  /// An expression, or why there is none; the failure is "" if no text was given.
  public record Compiled(@Nullable Expression expression, String failure) {}

  static List<Rule> allOf(SchemaNode node) {
    List<Rule> rules = new ArrayList<>();
    if (node.json().has(SchemaNode.RULES)) {
      Shape self = Shape.ofSchema("selfType", node.json(), node.isResource());
      Environment plain = Environment.standard().with("self", self).with("oldSelf", self);
      for (JsonObject json : node.json().array(SchemaNode.RULES).objects()) {
        ValidationRule source = new ValidationRule(json);
        Environment environment =
            source.optionalOldSelfOr(false) ? plain.with("oldSelf", self.optional()) : plain;
        rules.add(
            new Rule(
                source,
                compile(
                    environment,
                    source.rule(),
                    "bool",
                    "compilation failed: ",
                    "cel expression must evaluate to a bool"),
                compile(
                    environment,
                    source.messageExpression(),
                    "string",
                    "messageExpression compilation failed: ",
                    "messageExpression must evaluate to a string")));
      }
    }
    return List.copyOf(rules);
  }

  private static Compiled compile(
      Environment environment, String text, String type, String failed, String mistyped) {
    if (text.isBlank()) {
      return new Compiled(null, "");
    }
    try {
      Expression expression = environment.compile(text);
      return expression.resultType().equals(type)
          ? new Compiled(expression, "")
          : new Compiled(null, mistyped);
    } catch (ExpressionException e) {
      return new Compiled(null, failed + e.getMessage());
    }
  }

  /// Whether it compares a value with the one that it replaces.
  public boolean isTransition() {
    Expression expression = test.expression();
    return expression != null && expression.uses("oldSelf");
  }

  /// The place that a failure is blamed on, or nothing if `fieldPath` leads nowhere in the schema.
  public Optional<FieldErrors> blamed(SchemaNode schema, FieldErrors at) {
    Optional<List<String>> keys = JsonPath.parse(source.fieldPath()).flatMap(JsonPath::keys);
    SchemaNode node = schema;
    FieldErrors place = at;
    for (String key : keys.orElse(List.of())) {
      place = node.others() == null ? place.at(key) : place.key(key);
      node = node.member(key);
      if (node == null) {
        return Optional.empty();
      }
    }
    return keys.isPresent() ? Optional.of(place) : Optional.empty();
  }
}
