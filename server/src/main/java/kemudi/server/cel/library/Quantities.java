package kemudi.server.cel.library;

import kemudi.model.value.Quantity;

/// Amounts such as `500m` and `2Gi`.
final class Quantities {
  private Quantities() {}

  static void addTo(Functions functions) {
    Type<Quantity> quantity = Type.opaque("kubernetes.Quantity", Quantity.class);
    functions
        .reading("quantity", "isQuantity", quantity, Quantity::parse)
        .ordering(quantity)
        .global("sign", quantity, Type.INT, amount -> (long) amount.signum())
        .member("sign", quantity, Type.INT, amount -> (long) amount.signum())
        .member("isInteger", quantity, Type.BOOL, Quantities::isInteger)
        .member("asInteger", quantity, Type.INT, Quantities::asInteger)
        .member(
            "asApproximateFloat", quantity, Type.DOUBLE, amount -> amount.amount().doubleValue())
        .member("add", quantity, quantity, quantity, Quantity::plus)
        .member(
            "add", quantity, Type.INT, quantity, (amount, more) -> amount.plus(Quantity.of(more)))
        .member("sub", quantity, quantity, quantity, Quantity::minus)
        .member(
            "sub", quantity, Type.INT, quantity, (amount, less) -> amount.minus(Quantity.of(less)));
  }

  private static boolean isInteger(Quantity amount) {
    return amount.equals(Quantity.of(amount.longValue()));
  }

  private static long asInteger(Quantity amount) {
    if (!isInteger(amount)) {
      throw new IllegalArgumentException("cannot convert value to integer");
    }
    return amount.longValue();
  }
}
