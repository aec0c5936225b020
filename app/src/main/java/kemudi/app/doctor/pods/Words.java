package kemudi.app.doctor.pods;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The small pieces of a finding's sentences.
public final class Words {
  private static final int MOST_ITEMS = 8;
  private static final int LONGEST_QUOTE = 500;

  /// Names longer than any of Kubernetes' are not compared letter by letter.
  private static final int LONGEST_NAME = 253;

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
            Comparator.comparingInt((String each) -> distance(wanted, each))
                .thenComparing(Comparator.reverseOrder()));
  }

  /// The name that this one is a slip for, if there is one.
  static Optional<String> misspelt(String wanted, List<String> present) {
    // `data-0` is no slip for `data-1`.
    return nearest(wanted, present)
        .filter(near -> distance(wanted, near) <= Math.min(2, wanted.length() / 2))
        .filter(near -> !near.replaceAll("\\d", "").equals(wanted.replaceAll("\\d", "")));
  }

  private static int distance(String one, String other) {
    if (Math.max(one.length(), other.length()) > LONGEST_NAME) {
      return LONGEST_NAME;
    }
    int[] row = IntStream.rangeClosed(0, other.length()).toArray();
    for (int i = 0; i < one.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int swapped = diagonal + (one.charAt(i) == other.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(swapped, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[other.length()];
  }
}
