package kemudi.app.doctor.pods;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Spelling;

/// The small pieces of a finding's sentences.
public final class Words {
  private static final int MOST_ITEMS = 8;
  private static final int LONGEST_QUOTE = 500;

  private Words() {}

  public static String some(List<String> items) {
    return items.stream().limit(MOST_ITEMS).collect(joining(", "))
        + (items.size() > MOST_ITEMS ? " and " + (items.size() - MOST_ITEMS) + " more" : "");
  }

  /// Someone else's message, on one line and with one full stop.
  public static String sentence(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return line.length() > LONGEST_QUOTE
        ? line.substring(0, LONGEST_QUOTE) + "…"
        : line.isEmpty() || line.endsWith(".") ? line : line + ".";
  }

  /// The end of some lines of a log.
  static String quote(List<String> lines) {
    String all = lines.stream().map(String::strip).collect(joining(" | "));
    return "\""
        + (all.length() > LONGEST_QUOTE ? "…" + all.substring(all.length() - LONGEST_QUOTE) : all)
        + "\"";
  }

  static String span(Duration time) {
    return time.toHours() > 1
        ? time.toHours() + " hours"
        : time.toMinutes() > 1 ? time.toMinutes() + " minutes" : time.toSeconds() + " seconds";
  }

  /// Of those equally near, the one that sorts last, which among versions is the newest.
  static Optional<String> nearest(String wanted, List<String> present) {
    return present.stream()
        .min(
            Comparator.comparingInt((String each) -> Spelling.distance(wanted, each))
                .thenComparing(Comparator.reverseOrder()));
  }

  /// The name that this one is a slip for, if there is one.
  static Optional<String> misspelt(String wanted, List<String> present) {
    // `data-0` is no slip for `data-1`.
    return nearest(wanted, present)
        .filter(near -> Spelling.distance(wanted, near) <= Math.min(2, wanted.length() / 2))
        .filter(near -> !near.replaceAll("\\d", "").equals(wanted.replaceAll("\\d", "")));
  }
}
