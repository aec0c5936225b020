package kemudi.app.doctor.report;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The small pieces of a finding's sentences.
public final class Words {
  private static final int MOST_ITEMS = 8;
  private static final int LONGEST_QUOTE = 500;

  private Words() {}

  /// Such as `a, b and c`.
  public static String list(Stream<?> items) {
    List<String> all = items.map(Object::toString).distinct().toList();
    if (all.size() < 2) {
      return String.join("", all);
    }
    int named = Math.min(all.size() - 1, MOST_ITEMS);
    return String.join(", ", all.subList(0, named))
        + " and "
        + (named == all.size() - 1 ? all.getLast() : (all.size() - named) + " more");
  }

  public static String list(Collection<?> items) {
    return list(items.stream());
  }

  public static String labels(Map<String, String> labels) {
    return new TreeMap<>(labels).entrySet().stream().map(Object::toString).collect(joining(","));
  }

  /// Someone else's message, on one line and with one full stop.
  public static String sentence(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return line.length() > LONGEST_QUOTE
        ? line.substring(0, LONGEST_QUOTE) + "…"
        : line.isEmpty() || line.endsWith(".") ? line : line + ".";
  }

  /// The end of some lines of a log.
  public static String quote(List<String> lines) {
    String all = lines.stream().map(String::strip).collect(joining(" | "));
    return "\""
        + (all.length() > LONGEST_QUOTE ? "…" + all.substring(all.length() - LONGEST_QUOTE) : all)
        + "\"";
  }

  public static String span(Duration time) {
    return time.toHours() > 1
        ? time.toHours() + " hours"
        : time.toMinutes() > 1 ? time.toMinutes() + " minutes" : time.toSeconds() + " seconds";
  }

  /// Of those equally near, the one that sorts last, which among versions is the newest.
  public static Optional<String> nearest(String wanted, List<String> present) {
    return present.stream()
        .min(
            Comparator.comparingInt((String each) -> Spelling.distance(wanted, each))
                .thenComparing(Comparator.reverseOrder()));
  }

  /// The name that this one is a slip for, if there is one.
  public static Optional<String> misspelt(String wanted, List<String> present) {
    // `data-0` is no slip for `data-1`.
    return nearest(wanted, present)
        .filter(near -> Spelling.distance(wanted, near) <= Math.min(2, wanted.length() / 2))
        .filter(near -> !near.replaceAll("\\d", "").equals(wanted.replaceAll("\\d", "")));
  }
}
