package kemudi.server.kinds.batch;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// When a CronJob runs: five cron fields, a word such as `@daily`, or `@every 90m`.
public sealed interface CronSchedule {
  /// The first time after this one; none for a date that never comes, such as 30 February.
  Optional<Instant> next(Instant after, ZoneId zone);

  /// Reads a schedule, or throws [IllegalArgumentException] with what is wrong.
  static CronSchedule parse(String text) {
    return switch (text) {
      case "" -> throw new IllegalArgumentException("empty spec string");
      case "@yearly", "@annually" -> Calendar.parse("0 0 1 1 *");
      case "@monthly" -> Calendar.parse("0 0 1 * *");
      case "@weekly" -> Calendar.parse("0 0 * * 0");
      case "@daily", "@midnight" -> Calendar.parse("0 0 * * *");
      case "@hourly" -> Calendar.parse("0 * * * *");
      case String _ when text.startsWith(Every.PREFIX) -> Every.parse(text);
      case String _ when text.startsWith("@") ->
          throw new IllegalArgumentException("unrecognized descriptor: " + text);
      default -> Calendar.parse(text);
    };
  }

  /// The zone that a CronJob's `timeZone` names, which must be in the IANA database.
  static Optional<ZoneId> zone(String name) {
    boolean known =
        ZoneId.getAvailableZoneIds().contains(name) || Set.of("EST", "MST", "HST").contains(name);
    return known ? Optional.of(ZoneId.of(name, ZoneId.SHORT_IDS)) : Optional.empty();
  }

  /// Runs at fixed intervals of whole seconds.
  record Every(Duration interval) implements CronSchedule {
    private static final String PREFIX = "@every ";
    private static final Pattern PART =
        Pattern.compile("\\G(\\d{1,9}(?:\\.\\d*)?|\\.\\d+)(ns|us|\u00b5s|ms|s|m|h)");
    private static final Map<String, Double> SECONDS =
        Map.of(
            "h", 3600.0, "m", 60.0, "s", 1.0, "ms", 1e-3, "us", 1e-6, "\u00b5s", 1e-6, "ns", 1e-9);

    private static Every parse(String text) {
      String span = text.substring(PREFIX.length());
      Matcher part = PART.matcher(span);
      double seconds = 0;
      int end = 0;
      while (part.find()) {
        seconds += Double.parseDouble(part.group(1)) * SECONDS.getOrDefault(part.group(2), 0.0);
        end = part.end();
      }
      if (span.isEmpty() || (end < span.length() && !span.equals("0"))) {
        throw new IllegalArgumentException(
            "failed to parse duration " + text + ": expected one such as 90s or 1h30m");
      }
      return new Every(Duration.ofSeconds(Math.max((long) seconds, 1)));
    }

    @Override
    public Optional<Instant> next(Instant after, ZoneId zone) {
      return Optional.of(after.truncatedTo(ChronoUnit.SECONDS).plus(interval));
    }
  }

  /// Runs by the clock on the wall, so a time that daylight saving skips is missed, and one that it
  /// repeats comes twice.
  final class Calendar implements CronSchedule {
    private static final List<String> MONTHS =
        List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final List<String> WEEKDAYS =
        List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat");

    private final CronField minutes;
    private final CronField hours;
    private final CronField days;
    private final CronField months;
    private final CronField weekdays;

    private Calendar(List<String> fields) {
      minutes = CronField.parse(fields.get(0), 0, 59, List.of());
      hours = CronField.parse(fields.get(1), 0, 23, List.of());
      days = CronField.parse(fields.get(2), 1, 31, List.of());
      months = CronField.parse(fields.get(3), 1, 12, MONTHS);
      weekdays = CronField.parse(fields.get(4), 0, 6, WEEKDAYS);
    }

    private static Calendar parse(String text) {
      List<String> fields =
          Arrays.stream(text.split("\\s+", -1)).filter(each -> !each.isEmpty()).toList();
      if (fields.size() != 5) {
        throw new IllegalArgumentException(
            "expected exactly 5 fields, found %d: [%s]"
                .formatted(fields.size(), String.join(" ", fields)));
      }
      return new Calendar(fields);
    }

    @Override
    public Optional<Instant> next(Instant after, ZoneId zone) {
      ZonedDateTime time = after.truncatedTo(ChronoUnit.MINUTES).atZone(zone).plusMinutes(1);
      int lastYear = time.getYear() + 8; // the longest wait for a 29 February
      while (time.getYear() <= lastYear) {
        if (!allowsDay(time)) {
          time = time.toLocalDate().plusDays(1).atStartOfDay(zone);
        } else if (!hours.allows(time.getHour())) {
          time = time.plusMinutes(60L - time.getMinute());
        } else if (!minutes.allows(time.getMinute())) {
          time = time.plusMinutes(1);
        } else {
          return Optional.of(time.toInstant());
        }
      }
      return Optional.empty();
    }

    /// If both the day of the month and that of the week are restricted, either is enough.
    private boolean allowsDay(ZonedDateTime time) {
      boolean day = days.allows(time.getDayOfMonth());
      boolean weekday = weekdays.allows(time.getDayOfWeek().getValue() % 7);
      boolean either = !days.isWildcard() && !weekdays.isWildcard();
      return months.allows(time.getMonthValue()) && (either ? (day || weekday) : (day && weekday));
    }
  }
}
