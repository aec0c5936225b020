package kemudi.server.controllers.jobs;

import java.util.BitSet;
import java.util.StringJoiner;
import kemudi.server.kinds.batch.IndexList;

/// Sets of a Job's indexes, to and from the form `1,3-5`.
final class Indexes {
  private Indexes() {}

  /// Leaves out what a Job that was scaled down no longer has.
  static BitSet parse(String text, int completions) {
    BitSet set = new BitSet();
    IndexList.parse(text, Integer.MAX_VALUE).intervals().stream()
        .filter(interval -> interval.first() < completions)
        .forEach(interval -> set.set(interval.first(), Math.min(interval.last() + 1, completions)));
    return set;
  }

  static String format(BitSet set) {
    StringJoiner text = new StringJoiner(",");
    int first = set.nextSetBit(0);
    while (first >= 0) {
      int last = set.nextClearBit(first) - 1;
      text.add(
          first == last ? Integer.toString(first) : first + (last == first + 1 ? "," : "-") + last);
      first = set.nextSetBit(last + 1);
    }
    return text.toString();
  }
}
