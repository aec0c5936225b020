package kemudi.model.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The API's two forms of a moment: UTC in whole seconds, and UTC with exactly six decimals.
public final class Times {
  private static final long YEAR_10000 = 253_402_300_800L;
  private static final Pattern RFC_3339 =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d)");

  /// A zero stands for any digit.
  private static final String WHOLE_SECONDS = "0000-00-00T00:00:00Z";

  private Times() {}

  public static String seconds(Instant time) {
    long second = time.getEpochSecond();
    if (second < 0 || second >= YEAR_10000) {
      return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
    // Every write needs this, and a DateTimeFormatter is slow.
    LocalDateTime utc = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
    return utc + (second % 60 == 0 ? ":00Z" : "Z");
  }

  public static String micros(Instant time) {
    String whole = seconds(time);
    String fraction = Integer.toString(1_000_000 + time.get(ChronoField.MICRO_OF_SECOND));
    return whole.substring(0, whole.length() - 1) + "." + fraction.substring(1) + "Z";
  }

  /// Reads an RFC 3339 time, or throws [IllegalArgumentException].
  public static Instant parse(String text) {
    Instant usual = inWholeSeconds(text);
    return usual != null ? usual : inAnyForm(text);
  }

  /// What [#seconds] would write for the time in a text, which is mostly that very text.
  public static String rewrittenInSeconds(String text) {
    return inWholeSeconds(text) != null ? text : seconds(inAnyForm(text));
  }

  private static @Nullable Instant inWholeSeconds(String text) {
    if (text.length() != WHOLE_SECONDS.length()) {
      return null;
    }
    for (int i = 0; i < text.length(); i++) {
      char found = text.charAt(i);
      if ((found >= '0' && found <= '9' ? '0' : found) != WHOLE_SECONDS.charAt(i)) {
        return null;
      }
    }
    try {
      return LocalDateTime.of(
              100 * twoDigits(text, 0) + twoDigits(text, 2),
              twoDigits(text, 5),
              twoDigits(text, 8),
              twoDigits(text, 11),
              twoDigits(text, 14),
              twoDigits(text, 17))
          .toInstant(ZoneOffset.UTC);
    } catch (DateTimeException _) {
      return null; // a leap second, or no time at all
    }
  }

  private static int twoDigits(String text, int at) {
    return 10 * (text.charAt(at) - '0') + (text.charAt(at + 1) - '0');
  }

  private static Instant inAnyForm(String text) {
    String refusal = "parsing time \"" + text + "\": expected a form such as 2006-01-02T15:04:05Z";
    if (!RFC_3339.matcher(text).matches()) {
      throw new IllegalArgumentException(refusal);
    }
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(refusal, e);
    }
  }
}
