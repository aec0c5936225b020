package kemudi.model.value;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;

/// The API's two forms of a moment: UTC in whole seconds, and UTC with exactly six decimals.
public final class Times {
  private static final Pattern RFC_3339 =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d)");

  private record Shown(long second, String text) {}

  /// Nearly every time that is written or read is of the present second, and converting is slow.
  private static volatile Shown latest = new Shown(0, "1970-01-01T00:00:00Z");

  private Times() {}

  public static String seconds(Instant time) {
    Shown shown = latest;
    if (shown.second() != time.getEpochSecond()) {
      shown = new Shown(time.getEpochSecond(), time.truncatedTo(ChronoUnit.SECONDS).toString());
      latest = shown;
    }
    return shown.text();
  }

  public static String micros(Instant time) {
    String whole = seconds(time);
    String fraction =
        Integer.toString(1_000_000 + time.get(ChronoField.MICRO_OF_SECOND)).substring(1);
    return whole.substring(0, whole.length() - 1) + "." + fraction + "Z";
  }

  /// Reads an RFC 3339 time, or throws [IllegalArgumentException].
  public static Instant parse(String text) {
    Shown shown = latest;
    if (text.equals(shown.text()) && Character.isDigit(text.charAt(0))) {
      return Instant.ofEpochSecond(shown.second());
    }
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
