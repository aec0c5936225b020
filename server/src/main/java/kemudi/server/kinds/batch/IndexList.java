package kemudi.server.kinds.batch;

import java.util.ArrayList;
import java.util.List;

/// Some of the indexes of a Job, written as in `1,3-5,7`.
public record IndexList(List<Interval> intervals) {
  /// The indexes from `first` to `last`, both included.
  public record Interval(int first, int last) {}

  /// Reads rising indexes below `completions`, or throws [IllegalArgumentException].
  public static IndexList parse(String text, int completions) {
    List<Interval> intervals = new ArrayList<>();
    int previous = -1;
    for (String fragment : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] ends = fragment.split("-", -1);
      if (ends.length > 2) {
        throw new IllegalArgumentException(
            "the fragment \"%s\" violates the requirement that an index interval can have at most two parts separated by '-'"
                .formatted(fragment));
      }
      int first = index(ends[0], previous, completions);
      previous = ends.length == 1 ? first : index(ends[1], first, completions);
      intervals.add(new Interval(first, previous));
    }
    return new IndexList(List.copyOf(intervals));
  }

  public int size() {
    return intervals.stream().mapToInt(each -> each.last() - each.first() + 1).sum();
  }

  private static int index(String text, int previous, int completions) {
    if (!text.matches("[0-9]{1,18}")) {
      throw new IllegalArgumentException(
          "cannot convert string to integer for index: \"" + text + "\"");
    }
    long index = Long.parseLong(text);
    if (index >= completions) {
      throw new IllegalArgumentException("too large index: \"" + text + "\"");
    }
    if (index <= previous) {
      throw new IllegalArgumentException(
          "non-increasing order, previous: " + previous + ", current: " + index);
    }
    return (int) index;
  }
}
