package kemudi.model.value;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;

/// The API's two forms of a moment: UTC in whole seconds, and UTC with exactly six decimals.
public final class Times {
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Pattern RFC_3339 =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d)");

  private Times() {}

  public static String seconds(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  public static String micros(Instant time) {
    return MICROS.format(time);
  }

  /// Reads an RFC 3339 time, or throws [IllegalArgumentException].
  public static Instant parse(String text) {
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
