package kemudi.server.kinds.admissionregistration;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.admissionregistration.MatchCondition;
import kemudi.model.value.NameRule;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.cel.ExpressionException;
import kemudi.server.cel.Shape;
import kemudi.server.validation.FieldErrors;

/// Compiles the expressions of an object that is being written.
final class ExpressionChecks {
  private static final int MOST_CONDITIONS = 64;

  private ExpressionChecks() {}

  static void conditions(List<MatchCondition> conditions, Vocabulary words, FieldErrors errors) {
    if (conditions.size() > MOST_CONDITIONS) {
      errors.tooMany(conditions.size(), MOST_CONDITIONS);
      return;
    }
    Set<String> names = new HashSet<>();
    errors.each(
        conditions,
        (condition, at) -> {
          if (at.at("expression").requireSet(condition.expression().strip())) {
            compile(condition.expression(), words, at.at("expression"), "bool");
          }
          if (at.at("name").requireSet(condition.name())) {
            at.at("name").requireName(condition.name(), NameRule.QUALIFIED_NAME);
            if (!names.add(condition.name())) {
              at.at("name").duplicate(condition.name());
            }
          }
        });
  }

  /// Checks that a text compiles and yields one of these types, or any if none is named. Returns
  /// the shape of what it yields.
  static Shape compile(String text, Vocabulary words, FieldErrors errors, String... types) {
    try {
      var expression = words.compile(text).expression();
      if (types.length > 0 && !List.of(types).contains(expression.resultType())) {
        String wanted = types.length == 1 ? types[0] : "one of [" + String.join(" ", types) + "]";
        errors.invalid(
            text.strip(), "must evaluate to " + wanted + " but got " + expression.resultType());
      }
      return expression.result();
    } catch (ExpressionException e) {
      errors.invalid(text.strip(), "compilation failed: " + e.getMessage());
      return Shape.DYNAMIC;
    }
  }
}
