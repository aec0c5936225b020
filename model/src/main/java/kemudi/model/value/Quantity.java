package kemudi.model.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// An exact amount such as `100m` or `1.5Gi`. It prints canonically and keeps its family of
/// suffixes. Two quantities are equal if their amounts are, however they are written.
public final class Quantity implements Comparable<Quantity> {
  /// The family of suffixes that a quantity is written with.
  public enum Format {
    DECIMAL,
    BINARY,
    EXPONENT
  }

  public static final Quantity ZERO = of(0);

  private static final Pattern FORM =
      Pattern.compile("([+-]?[0-9]*\\.?[0-9]*)([eEinumkKMGTP]*[-+]?[0-9]*)");
  private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?[0-9]{1,4}");
  private static final List<String> DECIMAL_SUFFIXES =
      List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
  private static final List<String> BINARY_SUFFIXES =
      List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
  private static final int FINEST_SCALE = 9;
  private static final int LONGEST_TEXT = 256;
  private static final BigDecimal KIBI = BigDecimal.valueOf(1024);
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);

  private final BigDecimal amount;
  private final Format format;

  /// The text that it was read from if that is how it prints, else "".
  private final String spelling;

  private Quantity(BigDecimal amount, Format format) {
    this(amount, format, "");
  }

  private Quantity(BigDecimal amount, Format format, String spelling) {
    this.spelling = spelling;
    this.amount =
        (amount.scale() > FINEST_SCALE ? amount.setScale(FINEST_SCALE, RoundingMode.UP) : amount)
            .stripTrailingZeros();
    this.format = format;
  }

  public static Quantity of(long amount) {
    return new Quantity(BigDecimal.valueOf(amount), Format.DECIMAL);
  }

  public static Quantity of(BigDecimal amount, Format format) {
    return new Quantity(amount, format);
  }

  public static Quantity ofMillis(long thousandths) {
    return new Quantity(BigDecimal.valueOf(thousandths, 3), Format.DECIMAL);
  }

  public static Quantity ofBytes(long bytes) {
    return new Quantity(BigDecimal.valueOf(bytes), Format.BINARY);
  }

  /// Reads a quantity, or throws [IllegalArgumentException] with upstream's message.
  public static Quantity parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (text.isEmpty() || text.length() > LONGEST_TEXT || !parts.matches()) {
      throw new IllegalArgumentException(
          "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
    }
    String digits = parts.group(1);
    BigDecimal number =
        digits.chars().anyMatch(Character::isDigit) ? new BigDecimal(digits) : BigDecimal.ZERO;
    String suffix = parts.group(2);
    if (DECIMAL_SUFFIXES.contains(suffix)) {
      int exponent = 3 * DECIMAL_SUFFIXES.indexOf(suffix) - FINEST_SCALE;
      return decimal(number, exponent, Format.DECIMAL, text);
    }
    if (BINARY_SUFFIXES.contains(suffix)) {
      int steps = BINARY_SUFFIXES.indexOf(suffix);
      BigDecimal bytes = number.multiply(KIBI.pow(steps));
      boolean asWritten =
          number.scale() == 0
              && number.precision() + 3 * steps <= 14
              && number.longValue() % 8 != 0;
      return new Quantity(
          bytes.min(LARGEST).max(LARGEST.negate()), Format.BINARY, asWritten ? text : "");
    }
    if (EXPONENT.matcher(suffix).matches()) {
      return decimal(number, Integer.parseInt(suffix.substring(1)), Format.EXPONENT, text);
    }
    throw new IllegalArgumentException("unable to parse quantity's suffix");
  }

  /// Upstream prints a text that is nearly canonical, such as `1.250` or `+1k`, as it was written.
  private static Quantity decimal(BigDecimal number, int exponent, Format format, String text) {
    BigDecimal amount = number.scaleByPowerOfTen(exponent);
    boolean asWritten =
        amount.scale() % 3 == 0
            && amount.scale() <= FINEST_SCALE
            && number.precision() <= 18
            && number.abs().compareTo(BigDecimal.ONE) >= 0
            && number.unscaledValue().longValue() % 1000 != 0;
    return new Quantity(amount, format, asWritten ? text : "");
  }

  public BigDecimal amount() {
    return amount;
  }

  public int signum() {
    return amount.signum();
  }

  public boolean isWhole() {
    return amount.scale() <= 0;
  }

  /// The amount rounded away from zero, and held within the range of a long.
  public long longValue() {
    return saturated(amount);
  }

  /// The amount in thousandths, rounded and held as [#longValue] is.
  public long millis() {
    return saturated(amount.movePointRight(3));
  }

  public Quantity roundedUpToMillis() {
    return amount.scale() <= 3 ? this : new Quantity(amount.setScale(3, RoundingMode.UP), format);
  }

  public Quantity plus(Quantity other) {
    return new Quantity(amount.add(other.amount), signum() == 0 ? other.format : format);
  }

  public Quantity minus(Quantity other) {
    return plus(new Quantity(other.amount.negate(), other.format));
  }

  public Quantity max(Quantity other) {
    return compareTo(other) >= 0 ? this : other;
  }

  private static long saturated(BigDecimal value) {
    return value.min(LARGEST).max(LARGEST.negate()).setScale(0, RoundingMode.UP).longValueExact();
  }

  @Override
  public int compareTo(Quantity other) {
    return amount.compareTo(other.amount);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Quantity that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return amount.hashCode();
  }

  @Override
  public String toString() {
    if (!spelling.isEmpty()) {
      return spelling;
    }
    if (signum() == 0) {
      return "0";
    }
    if (format == Format.BINARY && isWhole() && amount.abs().compareTo(KIBI) >= 0) {
      BigInteger bytes = amount.toBigIntegerExact();
      int steps = Math.min(bytes.getLowestSetBit() / 10, BINARY_SUFFIXES.size() - 1);
      return bytes.shiftRight(10 * steps) + BINARY_SUFFIXES.get(steps);
    }
    int exponent = Math.floorDiv(-amount.scale(), 3) * 3;
    if (format == Format.EXPONENT) {
      return amount.scaleByPowerOfTen(-exponent).toBigInteger()
          + (exponent == 0 ? "" : "e" + exponent);
    }
    int suffix = Math.min((exponent + FINEST_SCALE) / 3, DECIMAL_SUFFIXES.size() - 1);
    return amount.scaleByPowerOfTen(FINEST_SCALE - 3 * suffix).toBigInteger()
        + DECIMAL_SUFFIXES.get(suffix);
  }
}
