package kemudi.server.rules;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// Spans of time as `kubectl get` shows them: `45s`, `5m30s`, `3h`, `2d4h`.
public final class Ages {
  private Ages() {}

  public static String since(@Nullable Instant then, Instant now) {
    return then == null ? "<unknown>" : of(Duration.between(then, now));
  }

  public static String of(Duration span) {
    long minutes = span.toMinutes();
    long hours = span.toHours();
    long days = span.toDays();
    if (span.toSeconds() < -1) {
      return "<invalid>";
    } else if (minutes < 2) {
      return Math.max(span.toSeconds(), 0) + "s";
    } else if (hours < 3) {
      return minutes + "m" + part(minutes < 10, span.toSecondsPart(), "s");
    } else if (days < 2) {
      return hours + "h" + part(hours < 8, span.toMinutesPart(), "m");
    } else if (days < 2 * 365) {
      return days + "d" + part(days < 8, span.toHoursPart(), "h");
    }
    return days / 365 + "y" + part(days < 8 * 365, days % 365, "d");
  }

  private static String part(boolean matters, long count, String unit) {
    return matters && count > 0 ? count + unit : "";
  }
}
