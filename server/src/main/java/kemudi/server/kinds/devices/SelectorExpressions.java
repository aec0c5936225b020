package kemudi.server.kinds.devices;

import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import java.util.List;
import java.util.Map;
import kemudi.server.cel.Environment;
import kemudi.server.cel.Expression;
import kemudi.server.cel.ExpressionException;
import kemudi.server.cel.Shape;
import kemudi.server.validation.FieldErrors;

/// Checks the CEL with which a class or a claim picks devices. It is compiled and never run.
final class SelectorExpressions {
  private static final Shape BY_DOMAIN =
      Shape.ofType(
          MapType.create(SimpleType.STRING, MapType.create(SimpleType.STRING, SimpleType.DYN)));
  private static final Environment ENVIRONMENT =
      Environment.standard()
          .withBindMacro()
          .with(
              "device",
              Shape.ofFields(
                  "kubernetes.DRADevice",
                  Map.of(
                      "driver",
                      Shape.ofType(SimpleType.STRING),
                      "attributes",
                      BY_DOMAIN,
                      "capacity",
                      BY_DOMAIN)));

  private SelectorExpressions() {}

  static void validate(String expression, FieldErrors errors) {
    if (expression.length() > DeviceChecks.MOST_TEXT_BYTES) {
      errors.tooLong(DeviceChecks.MOST_TEXT_BYTES);
      return;
    }
    try {
      Expression compiled = ENVIRONMENT.compile(expression);
      errors.require(
          List.of("bool", "dyn").contains(compiled.resultType()),
          expression,
          "must evaluate to bool or the unknown type, not " + compiled.resultType());
    } catch (ExpressionException e) {
      errors.invalid(expression, "compilation failed: " + e.getMessage());
    }
  }
}
