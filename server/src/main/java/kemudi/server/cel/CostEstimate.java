package kemudi.server.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelCall;
import dev.cel.common.ast.CelExpr.CelComprehension;
import dev.cel.common.types.CelKind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Works out the most that an expression can cost, before it has any input.
///
/// A size that cannot be known counts as one, so a doubtful rule is let in and left to the [Meter].
final class CostEstimate {
  /// What a part of an expression costs, and how large its value can be.
  ///
  /// @param item the bound of each item of a list, where no shape gives it
  private record Bound(double cost, double size, Shape shape, @Nullable Bound item) {
    static Bound of(double cost, Shape shape) {
      return new Bound(cost, shape.largestSize(), shape, null);
    }

    static Bound sized(double cost, double size) {
      return new Bound(cost, size, Shape.DYNAMIC, null);
    }

    Bound costing(double other) {
      return new Bound(other, size, shape, item);
    }

    Bound element() {
      return item == null ? of(0, shape.element()) : item;
    }
  }

  private final CelAbstractSyntaxTree tree;

  private CostEstimate(CelAbstractSyntaxTree tree) {
    this.tree = tree;
  }

  static long of(CelAbstractSyntaxTree tree, Map<String, Shape> variables) {
    Map<String, Bound> scope = new HashMap<>();
    variables.forEach((name, shape) -> scope.put(name, Bound.of(0, shape)));
    return (long) new CostEstimate(tree).bound(tree.getExpr(), scope).cost();
  }

  private Bound bound(CelExpr node, Map<String, Bound> scope) {
    return switch (node.getKind()) {
      case CONSTANT ->
          Bound.sized(
              0,
              node.constant().getKind() == CelConstant.Kind.STRING_VALUE
                  ? node.constant().stringValue().length()
                  : 1);
      case IDENT -> scope.getOrDefault(node.ident().name(), Bound.sized(0, 1)).costing(1);
      case SELECT -> {
        Bound operand = bound(node.select().operand(), scope);
        yield node.select().testOnly()
            ? Bound.sized(operand.cost(), 1)
            : Bound.of(operand.cost() + 1, operand.shape().member(node.select().field()));
      }
      case LIST -> collection(10, node.list().elements(), scope);
      case MAP ->
          collection(30, node.map().entries().stream().map(entry -> entry.value()).toList(), scope);
      case COMPREHENSION -> loop(node.comprehension(), scope);
      case CALL -> call(node.call(), scope);
      case STRUCT, NOT_SET -> Bound.sized(40, 1);
    };
  }

  private Bound collection(double base, List<CelExpr> items, Map<String, Bound> scope) {
    List<Bound> bounds = items.stream().map(item -> bound(item, scope)).toList();
    return new Bound(
        base + bounds.stream().mapToDouble(Bound::cost).sum(),
        items.size(),
        Shape.DYNAMIC,
        bounds.stream().max(Comparator.comparingDouble(Bound::size)).orElse(null));
  }

  private Bound loop(CelComprehension loop, Map<String, Bound> outer) {
    Bound range = bound(loop.iterRange(), outer);
    Bound start = bound(loop.accuInit(), outer);
    Map<String, Bound> scope = new HashMap<>(outer);
    scope.put(loop.accuVar(), start);
    if (loop.iterVar2().isEmpty() && is(loop.iterRange(), CelKind.LIST)) {
      scope.put(loop.iterVar(), range.element());
    } else {
      scope.put(loop.iterVar(), Bound.sized(0, 0)); // a schema cannot limit keys, so they are free
      scope.put(loop.iterVar2(), range.element());
    }
    Bound step = bound(loop.loopStep(), scope);
    Bound result = bound(loop.result(), scope);
    double cost =
        range.cost()
            + start.cost()
            + result.cost()
            + range.size() * (bound(loop.loopCondition(), scope).cost() + step.cost());
    boolean gathers = is(loop.accuInit(), CelKind.LIST) || is(loop.accuInit(), CelKind.MAP);
    return gathers && range.size() > 0
        ? new Bound(cost, range.size(), Shape.DYNAMIC, step.item())
        : result.costing(cost);
  }

  private Bound call(CelCall call, Map<String, Bound> scope) {
    List<CelExpr> nodes = Stream.concat(call.target().stream(), call.args().stream()).toList();
    if (nodes.isEmpty()) {
      return Bound.sized(1, 1);
    }
    List<Bound> arguments = nodes.stream().map(node -> bound(node, scope)).toList();
    Bound first = arguments.getFirst();
    Bound last = arguments.getLast();
    double second = arguments.size() > 1 ? arguments.get(1).size() : 0;
    boolean onList = is(nodes.getFirst(), CelKind.LIST);
    boolean isLookup = call.function().equals("@in") && !is(nodes.getLast(), CelKind.LIST);
    double cost =
        arguments.stream().mapToDouble(Bound::cost).sum()
            + (isLookup ? 1 : Prices.of(call.function(), first.size(), second, onList));
    return switch (call.function()) {
      case "_?_:_" -> {
        Bound then = arguments.get(1);
        yield (then.size() >= last.size() ? then : last)
            .costing(first.cost() + Math.max(then.cost(), last.cost()));
      }
      case "_[_]", "_[?_]" -> first.element().costing(cost);
      case "_?._" -> Bound.of(cost, first.shape().member(nodes.getLast().constant().stringValue()));
      case "_+_" ->
          onList || is(nodes.getFirst(), CelKind.STRING)
              ? new Bound(
                  cost,
                  first.size() + second,
                  Shape.DYNAMIC,
                  second > 0 ? last.element() : first.element())
              : Bound.sized(cost, 1);
      case "split", "findAll" -> Bound.sized(cost, limited(first.size(), nodes));
      case "join" -> {
        double size = first.size() * (first.element().size() + second);
        yield Bound.sized(cost + Math.ceil(size / 10), size);
      }
      case "dyn",
          "value",
          "orValue",
          "or",
          "optional.of",
          "lowerAscii",
          "upperAscii",
          "substring",
          "trim",
          "replace",
          "find",
          "sort",
          "distinct",
          "reverse",
          "slice" ->
          first.costing(cost);
      default -> Bound.sized(cost, 1);
    };
  }

  /// The number of parts, which a constant third argument may limit.
  private static double limited(double size, List<CelExpr> nodes) {
    CelExpr last = nodes.getLast();
    return nodes.size() == 3
            && last.getKind() == CelExpr.ExprKind.Kind.CONSTANT
            && last.constant().int64Value() >= 0
        ? Math.min(size, (double) last.constant().int64Value())
        : size;
  }

  private boolean is(CelExpr node, CelKind kind) {
    return tree.getType(node.id()).filter(type -> type.kind() == kind).isPresent();
  }
}
