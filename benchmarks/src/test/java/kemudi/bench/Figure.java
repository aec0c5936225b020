package kemudi.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/// One measurement.
record Figure(String name, double value, String unit) {
  /// As one line, for the way from a heat's process to the one that prints.
  String line() {
    return name + "\t" + value + "\t" + unit;
  }

  static Figure parse(String line) {
    String[] parts = line.split("\t", -1);
    return new Figure(parts[0], Double.parseDouble(parts[1]), parts[2]);
  }

  /// The value to three digits, or more if it is larger.
  String rounded() {
    BigDecimal exact = BigDecimal.valueOf(value);
    return (Math.abs(value) < 100
            ? exact.round(new MathContext(3))
            : exact.setScale(0, RoundingMode.HALF_UP))
        .stripTrailingZeros()
        .toPlainString();
  }
}
