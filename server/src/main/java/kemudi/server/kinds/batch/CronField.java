package kemudi.server.kinds.batch;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/// The values that one of a schedule's five fields allows.
///
/// @param bits has bit n set if n is allowed
/// @param isWildcard whether it was written as `*` or `?`, which matters for the two fields of days
record CronField(long bits, boolean isWildcard) {
  /// Reads a list such as `1,10-20/2,*/15`. The names stand for `least`, `least + 1` and so on.
  static CronField parse(String text, int least, int most, List<String> names) {
    long bits = 0;
    boolean wildcard = false;
    for (String item :
        Arrays.stream(text.split(",", -1)).filter(each -> !each.isEmpty()).toList()) {
      String[] parts = item.split("/", -1);
      String[] ends = parts[0].split("-", -1);
      boolean all = ends[0].equals("*") || ends[0].equals("?");
      int first = all ? least : value(ends[0], least, names);
      demand(all || ends.length <= 2, "too many hyphens: " + item);
      int last =
          !all && ends.length == 2
              ? value(ends[1], least, names)
              : all || parts.length == 2 ? most : first;
      demand(parts.length <= 2, "too many slashes: " + item);
      int step = parts.length == 2 ? value(parts[1], 0, List.of()) : 1;
      demand(
          first >= least,
          "beginning of range (%d) below minimum (%d): %s".formatted(first, least, item));
      demand(last <= most, "end of range (%d) above maximum (%d): %s".formatted(last, most, item));
      demand(
          first <= last,
          "beginning of range (%d) beyond end of range (%d): %s".formatted(first, last, item));
      demand(step > 0, "step of range should be a positive number: " + item);
      for (int value = first; value <= last; value += step) {
        bits |= 1L << value;
      }
      wildcard |= all && step == 1;
    }
    return new CronField(bits, wildcard);
  }

  boolean allows(int value) {
    return (bits & (1L << value)) != 0;
  }

  private static int value(String text, int least, List<String> names) {
    int named = names.indexOf(text.toLowerCase(Locale.ROOT));
    demand(named >= 0 || text.matches("\\+?[0-9]{1,9}"), "failed to parse int from " + text);
    return named >= 0 ? least + named : Integer.parseInt(text);
  }

  private static void demand(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
