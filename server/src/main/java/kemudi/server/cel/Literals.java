package kemudi.server.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelCall;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.CelType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.value.Times;
import kemudi.server.cel.library.Durations;
import kemudi.server.cel.library.Patterns;

/// Finds, while compiling, the constants that could never be evaluated.
final class Literals {
  private Literals() {}

  /// Throws [IllegalArgumentException] for a bad pattern, duration or time, or a list of mixed
  /// types.
  static void check(CelAbstractSyntaxTree tree) {
    List<CelExpr> nodes =
        CelNavigableAst.fromAst(tree).getRoot().allNodes().map(node -> node.expr()).toList();
    Set<Long> formatted = new HashSet<>();
    nodes.stream()
        .filter(node -> node.getKind() == Kind.CALL && node.call().function().equals("format"))
        .forEach(node -> node.call().args().forEach(argument -> formatted.add(argument.id())));
    for (CelExpr node : nodes) {
      if (node.getKind() == Kind.CALL) {
        checkCall(node.call());
      } else if (node.getKind() == Kind.LIST
          && !formatted.contains(node.id())
          && node.list().optionalIndices().isEmpty()) {
        checkAlike(
            node.list().elements().stream().map(item -> tree.getTypeOrThrow(item.id())).toList());
      }
    }
  }

  private static void checkCall(CelCall call) {
    int index = call.function().equals("matches") ? call.args().size() - 1 : 0;
    if (call.args().isEmpty()
        || call.args().get(index).getKind() != Kind.CONSTANT
        || call.args().get(index).constant().getKind() != CelConstant.Kind.STRING_VALUE) {
      return;
    }
    String text = call.args().get(index).constant().stringValue();
    switch (call.function()) {
      case "matches", "find", "findAll" -> Patterns.compile(text);
      case "duration" -> {
        if (Durations.parse(text).isEmpty()) {
          throw new IllegalArgumentException("invalid duration argument");
        }
      }
      case "timestamp" -> Times.parse(text);
      default -> {}
    }
  }

  private static void checkAlike(List<CelType> types) {
    for (CelType type : types) {
      if (type.kind() != types.getFirst().kind()) {
        throw new IllegalArgumentException(
            "expected type '" + types.getFirst().name() + "' but found '" + type.name() + "'");
      }
    }
  }
}
