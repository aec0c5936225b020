package kemudi.model.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.OptionalInt;

/// A field that holds a number or a text: a port or its name, a count or a percentage.
public sealed interface IntOrString {
  record Int(int value) implements IntOrString {
    @Override
    public String toString() {
      return Integer.toString(value);
    }
  }

  record Text(String value) implements IntOrString {
    @Override
    public String toString() {
      return value;
    }
  }

  static IntOrString of(int value) {
    return new Int(value);
  }

  static IntOrString of(String value) {
    return new Text(value);
  }

  /// The 25 of `25%`, if this is a percentage.
  default OptionalInt percent() {
    return this instanceof Text(String text) && text.matches("[0-9]{1,9}%")
        ? OptionalInt.of(Integer.parseInt(text.substring(0, text.length() - 1)))
        : OptionalInt.empty();
  }

  /// The number itself, or this percentage of a total. Any other text counts as zero.
  default int scaled(int total, RoundingMode rounding) {
    if (this instanceof Int(int value)) {
      return value;
    }
    BigDecimal share = BigDecimal.valueOf((long) percent().orElse(0) * total, 2);
    return Math.clamp(
        share.setScale(0, rounding).longValue(), Integer.MIN_VALUE, Integer.MAX_VALUE);
  }
}
