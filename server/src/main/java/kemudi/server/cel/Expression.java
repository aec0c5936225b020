package kemudi.server.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.types.CelKind;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.server.cel.ExpressionException.Reason;

/// A compiled expression. It is immutable and thread-safe.
public final class Expression {
  private final CelAbstractSyntaxTree tree;
  private final CelRuntime.Program program;
  private final Map<String, Shape> variables;
  private final Meter.Tariff tariff;
  private final Set<String> used;

  Expression(CelAbstractSyntaxTree tree, CelRuntime.Program program, Map<String, Shape> variables) {
    this.tree = tree;
    this.program = program;
    this.variables = variables;
    this.tariff = Meter.Tariff.of(tree);
    this.used =
        tree.getReferenceMap().values().stream()
            .map(reference -> reference.name())
            .filter(variables::containsKey)
            .collect(Collectors.toUnmodifiableSet());
  }

  /// The shape of what it yields, with which its result can be declared to other expressions.
  public Shape result() {
    return Shape.ofType(tree.getResultType());
  }

  /// The name of the type that it yields, such as `bool`, `string`, `null_type` or `dyn`.
  public String resultType() {
    return tree.getResultType().kind() == CelKind.DYN ? "dyn" : tree.getResultType().name();
  }

  public boolean uses(String variable) {
    return used.contains(variable);
  }

  /// The most that it can cost, given the sizes that the shapes of its variables allow.
  public long estimatedCost() {
    return CostEstimate.of(tree, variables);
  }

  /// Evaluates it, or throws an [ExpressionException].
  ///
  /// @param values by variable, as [Shape#value] takes them; a `Supplier` is asked when it is
  ///   needed
  /// @return a `Boolean`, a `String`, a `Long` or another value of CEL's own
  public Object evaluate(Map<String, ?> values, Budget budget) {
    Map<String, Optional<Object>> resolved = new HashMap<>();
    Meter meter = new Meter(tariff, budget);
    try {
      Object result =
          program.trace(name -> resolved.computeIfAbsent(name, _ -> resolve(name, values)), meter);
      meter.check(); // `||` and `&&` may have absorbed the failure
      return result;
    } catch (CelEvaluationException e) {
      meter.check();
      throw new ExpressionException(Reason.EVALUATION, describe(e));
    }
  }

  private Optional<Object> resolve(String name, Map<String, ?> values) {
    Shape shape = variables.get(name);
    Object value = values.get(name);
    return shape == null || value == null ? Optional.empty() : Optional.of(shape.value(value));
  }

  /// The failure in upstream's words, where clients know those.
  private static String describe(CelEvaluationException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String text =
        String.valueOf(cause.getMessage()).replaceFirst("^evaluation error( at \\S+)?: ", "");
    return switch (failure.getErrorCode()) {
      case OVERLOAD_NOT_FOUND -> "no such overload";
      case DIVIDE_BY_ZERO -> "division by zero";
      default -> text.replaceFirst("^key '(.*)' is not present in map\\.?$", "no such key: $1");
    };
  }
}
