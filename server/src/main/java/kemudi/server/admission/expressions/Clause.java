package kemudi.server.admission.expressions;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kemudi.server.cel.Budget;
import kemudi.server.cel.Expression;
import kemudi.server.cel.ExpressionException;

/// A compiled expression, with the text that messages quote.
public record Clause(String text, Expression expression) {
  /// An expression could not be evaluated, which a `failurePolicy` then judges.
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
      super(message, null, false, false);
    }
  }

  /// Whether all conditions hold. One that does not outweighs another's [Failure].
  public static boolean allHold(List<Clause> conditions, Map<String, Object> values) {
    Budget budget = new Budget(Budget.PER_MATCH);
    List<String> failures = new ArrayList<>();
    for (Clause condition : conditions) {
      try {
        if (!condition.holds(values, budget)) {
          return false;
        }
      } catch (Failure e) {
        failures.add(String.valueOf(e.getMessage()));
      }
    }
    if (!failures.isEmpty()) {
      throw new Failure(failures.size() == 1 ? failures.getFirst() : failures.toString());
    }
    return true;
  }

  public boolean holds(Map<String, Object> values, Budget budget) {
    return evaluate(values, budget).equals(true);
  }

  public Object evaluate(Map<String, Object> values, Budget budget) {
    try {
      return expression.evaluate(values, budget);
    } catch (ExpressionException e) {
      throw new Failure(
          budget.isOverdrawn()
              ? "validation failed due to running out of cost budget, no further validation rules will be run"
              : "expression '" + text + "' resulted in error: " + e.getMessage());
    }
  }
}
