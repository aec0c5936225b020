package kemudi.server.cel.library;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads lengths of time.
public final class Durations {
  private static final Pattern TERM =
      Pattern.compile("\\G(\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(ns|us|µs|μs|ms|s|m|h)");
  private static final Pattern WORDED = Pattern.compile("(?<!\\d)(\\d{1,18})\\s*+([A-Za-zµ]++)");

  private Durations() {}

  /// Reads Go's form, such as `1h30m`.
  public static Optional<Duration> parse(String text) {
    String digits = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
    BigDecimal nanos = BigDecimal.ZERO;
    int end = 0;
    for (Matcher term = TERM.matcher(digits); term.find(); end = term.end()) {
      nanos =
          nanos.add(
              new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(unit(term.group(2)))));
    }
    boolean isRead = digits.equals("0") || (end > 0 && end == digits.length());
    return isRead && nanos.toBigInteger().bitLength() < Long.SIZE
        ? Optional.of(
            Duration.ofNanos(text.startsWith("-") ? -nanos.longValue() : nanos.longValue()))
        : Optional.empty();
  }

  /// Reads OpenAPI's `duration` format, which also has days, weeks and words, such as `3 days`.
  public static Optional<Duration> parseLoosely(String text) {
    return parse(text)
        .or(
            () ->
                WORDED
                    .matcher(text)
                    .results()
                    .filter(term -> unit(term.group(2)) > 0)
                    .map(
                        term ->
                            Duration.ofNanos(Long.parseLong(term.group(1)) * unit(term.group(2))))
                    .reduce(Duration::plus));
  }

  /// The nanoseconds in a unit, or 0 for a word that is none.
  private static long unit(String word) {
    return switch (word.toLowerCase(Locale.ROOT)
        .replaceFirst("^(nano|micro|milli|sec|min|hour|day|week).*", "$1")) {
      case "ns", "nano" -> 1;
      case "us", "µs", "μs", "micro" -> 1_000;
      case "ms", "milli" -> 1_000_000;
      case "s", "sec" -> 1_000_000_000;
      case "m", "min" -> Duration.ofMinutes(1).toNanos();
      case "h", "hr", "hour" -> Duration.ofHours(1).toNanos();
      case "d", "day" -> Duration.ofDays(1).toNanos();
      case "w", "wk", "week" -> Duration.ofDays(7).toNanos();
      default -> 0;
    };
  }
}
