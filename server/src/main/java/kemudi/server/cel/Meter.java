package kemudi.server.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.server.cel.ExpressionException.Reason;
import org.jspecify.annotations.Nullable;

/// Counts what one evaluation costs, and stops it at a limit.
///
/// A call is paid for as soon as its last argument is known, so one that would take long or fill
/// the memory is never made.
@SuppressWarnings("Immutable") // the library asks for that, but a meter serves one evaluation
final class Meter implements CelEvaluationListener {
  private record Call(String function, List<Long> arguments) {}

  /// The calls of an expression, each under the id of its last argument.
  record Tariff(Map<Long, Call> calls) {
    static Tariff of(CelAbstractSyntaxTree tree) {
      Map<Long, Call> calls = new HashMap<>();
      CelNavigableAst.fromAst(tree)
          .getRoot()
          .allNodes()
          .filter(node -> node.getKind() == Kind.CALL)
          .map(node -> node.expr().call())
          .forEach(
              call -> {
                List<Long> arguments =
                    Stream.concat(call.target().stream(), call.args().stream())
                        .map(CelExpr::id)
                        .toList();
                if (!arguments.isEmpty()) {
                  calls.put(arguments.getLast(), new Call(call.function(), arguments));
                }
              });
      return new Tariff(calls);
    }
  }

  private final Tariff tariff;
  private final Budget budget;
  private final Map<Long, Object> latest = new HashMap<>();
  private long spent;

  Meter(Tariff tariff, Budget budget) {
    this.tariff = tariff;
    this.budget = budget;
  }

  @Override
  public void callback(CelExpr node, Object value) {
    latest.put(node.id(), value);
    long cost = node.getKind() == Kind.CONSTANT || node.getKind() == Kind.CALL ? 0 : 1;
    Call call = tariff.calls().get(node.id());
    if (call != null) {
      cost += (long) Math.min(price(call), Budget.PER_CALL + 1.0);
    }
    spent += cost;
    budget.spend(cost);
    check();
  }

  void check() {
    if (spent > Budget.PER_CALL) {
      throw new ExpressionException(
          Reason.CALL_LIMIT,
          "operation cancelled: actual cost limit exceeded (" + Budget.PER_CALL + " a call)");
    }
    if (budget.isOverdrawn()) {
      throw new ExpressionException(
          Reason.BUDGET,
          "validation failed due to running out of cost budget, no further validation rules will be run (the budget is "
              + budget.limit()
              + ")");
    }
  }

  private double price(Call call) {
    Object first = argument(call, 0);
    double left = size(first);
    double right = size(argument(call, 1));
    return switch (call.function()) {
      case "lists.range" -> first instanceof Long count ? Math.max(1, count.doubleValue()) : 1;
      // What these make can be far larger than what they are given.
      case "replace" -> 1 + left * (2 + size(argument(call, 2)) / Math.max(1, right)) / 10;
      case "join" -> 1 + (weight(first) + left * right) / 10;
      case "format" -> 1 + (left + weight(argument(call, 1))) / 10;
      case "flatten" -> 1 + weight(first) / 10;
      case "_+_" -> first instanceof List ? 1 + right / 10 : Prices.of("_+_", left, right, false);
      default -> Prices.of(call.function(), left, right, first instanceof List);
    };
  }

  private @Nullable Object argument(Call call, int index) {
    return index < call.arguments().size() ? latest.get(call.arguments().get(index)) : null;
  }

  private static double size(@Nullable Object value) {
    return switch (value) {
      case null -> 0;
      case String text -> text.length();
      case Collection<?> items -> items.size();
      case Map<?, ?> map -> map.size();
      case CelByteString bytes -> bytes.size();
      default -> 1;
    };
  }

  /// The size of a value with all that is in it, counted no further than can be paid for.
  private static double weight(@Nullable Object value) {
    double total = size(value);
    Collection<?> parts =
        value instanceof Map<?, ?> map
            ? map.values()
            : value instanceof List<?> list ? list : List.of();
    for (Object part : parts) {
      total += weight(part);
      if (total > 10.0 * Budget.PER_CALL) {
        break;
      }
    }
    return total;
  }
}
