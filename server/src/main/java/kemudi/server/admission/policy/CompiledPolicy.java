package kemudi.server.admission.policy;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import kemudi.model.api.admissionregistration.MatchCondition;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicySpec;
import kemudi.model.api.admissionregistration.Validation;
import kemudi.model.api.admissionregistration.Variable;
import kemudi.server.admission.expressions.Clause;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.cel.Budget;
import kemudi.server.cel.ExpressionException;
import org.jspecify.annotations.Nullable;

/// A valid policy's expressions, ready to judge requests.
final class CompiledPolicy {
  private static final int LONGEST_MESSAGE = 5 * 1024;

  /// Why a request does not pass. The reason is that of a `Status`.
  record Objection(String reason, String message) {
    static Objection of(String message) {
      return new Objection("Invalid", message);
    }
  }

  private record Check(Validation validation, Clause test, @Nullable Clause message) {}

  private final boolean mayFail;
  private final List<Clause> conditions;
  private final Map<String, Clause> variables = new LinkedHashMap<>();
  private final List<Check> checks = new ArrayList<>();
  private final List<Clause> annotations;

  CompiledPolicy(ValidatingAdmissionPolicySpec spec) {
    mayFail = spec.failurePolicyOr("").equals("Ignore");
    Vocabulary words = Vocabulary.of(spec);
    conditions =
        spec.matchConditions().stream()
            .map(MatchCondition::expression)
            .map(words.withAuthorizer()::compile)
            .toList();
    for (Variable variable : spec.variables()) {
      Clause clause = words.withAuthorizer().compile(variable.expression());
      variables.put(variable.name(), clause);
      words = words.withVariable(variable.name(), clause.expression().result());
    }
    Vocabulary all = words.withAuthorizer();
    for (Validation validation : spec.validations()) {
      String message = validation.messageExpression();
      checks.add(
          new Check(
              validation,
              all.compile(validation.expression()),
              message.isEmpty() ? null : words.compile(message)));
    }
    annotations =
        spec.auditAnnotations().stream().map(each -> all.compile(each.valueExpression())).toList();
  }

  /// Takes the values of all variables but `variables`.
  List<Objection> judge(Map<String, Object> given) {
    Budget budget = new Budget(Budget.PER_REQUEST);
    Map<String, Object> values = withVariables(given, budget);
    List<Objection> objections = new ArrayList<>();
    attempt(
        objections,
        () -> {
          if (Clause.allHold(conditions, values)) {
            for (Iterator<Check> rest = checks.iterator();
                rest.hasNext() && !budget.isOverdrawn(); ) {
              Check check = rest.next();
              attempt(
                  objections,
                  () -> {
                    if (!check.test().holds(values, budget)) {
                      objections.add(
                          new Objection(
                              check.validation().reasonOr("Invalid"),
                              message(check, values, budget)));
                    }
                  });
            }
            // No log takes their values, but one that fails still counts against the request.
            annotations.forEach(annotation -> annotation.evaluate(values, budget));
          }
        });
    return objections;
  }

  private void attempt(List<Objection> objections, Runnable evaluation) {
    try {
      evaluation.run();
    } catch (Clause.Failure e) {
      if (!mayFail) {
        objections.add(Objection.of(String.valueOf(e.getMessage())));
      }
    }
  }

  /// Each variable is evaluated when it is first needed, and once.
  private Map<String, Object> withVariables(Map<String, Object> given, Budget budget) {
    Map<String, Object> values = new HashMap<>(given);
    Map<String, Supplier<Object>> lazy = new HashMap<>();
    variables.forEach(
        (name, clause) ->
            lazy.put(
                name,
                Suppliers.memoize(
                    () -> {
                      try {
                        return clause.expression().evaluate(values, budget);
                      } catch (ExpressionException e) {
                        throw new IllegalArgumentException(
                            "composited variable \""
                                + name
                                + "\" fails to evaluate: "
                                + e.getMessage());
                      }
                    })));
    values.put("variables", lazy);
    return values;
  }

  private static String message(Check check, Map<String, Object> values, Budget budget) {
    String plain = check.validation().message().strip();
    String fallback = plain.isEmpty() ? "failed expression: " + check.test().text() : plain;
    Clause computed = check.message();
    try {
      String text =
          computed != null && computed.evaluate(values, budget) instanceof String result
              ? result.strip()
              : "";
      return text.isEmpty() || text.length() > LONGEST_MESSAGE || text.contains("\n")
          ? fallback
          : text;
    } catch (Clause.Failure _) {
      return fallback;
    }
  }
}
