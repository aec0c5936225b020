package kemudi.node.usage;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import kemudi.node.kernel.GroupUsage;

/// The CPU counters of the last few samples, from which a later one gets its rates. Times are those
/// of a monotonic clock.
final class CpuHistory {
  /// A rate over less time than this is mostly noise.
  static final Duration SHORTEST = Duration.ofSeconds(1);

  private static final Duration PREFERRED = Duration.ofSeconds(10);
  private static final Duration LONGEST = Duration.ofSeconds(75);

  /// How busy a group was over some time.
  record Rate(long nanoCores, Duration window) {}

  /// The rates since one earlier sample.
  ///
  /// @param counters that sample's, by group
  record Rates(Duration window, Map<String, Long> counters) {
    /// A group that was not there then has used all of its time since it was made, `age` ago.
    Rate of(GroupUsage group, Duration age) {
      long total = group.cpu().total();
      Long before = counters.get(group.id());
      return before != null && before <= total
          ? rate(total - before, window)
          : rate(total, age.compareTo(SHORTEST) < 0 ? SHORTEST : age);
    }

    private static Rate rate(long nanos, Duration window) {
      return new Rate(Math.round(nanos * 1e9 / window.toNanos()), window);
    }
  }

  private final NavigableMap<Duration, Map<String, Long>> kept = new TreeMap<>();

  /// Keeps at most one sample a second, however many ask.
  synchronized void add(Duration now, Stream<GroupUsage> groups) {
    kept.headMap(now.minus(LONGEST)).clear();
    if (kept.higherKey(now.minus(SHORTEST)) == null) {
      Map<String, Long> counters = new HashMap<>();
      groups.forEach(group -> counters.put(group.id(), group.cpu().total()));
      kept.put(now, counters);
    }
  }

  /// Empty if no sample is both old enough and recent enough.
  synchronized Optional<Rates> rates(Duration now) {
    NavigableMap<Duration, Map<String, Long>> usable =
        kept.subMap(now.minus(LONGEST), true, now.minus(SHORTEST), true);
    return Optional.ofNullable(usable.floorEntry(now.minus(PREFERRED)))
        .or(() -> Optional.ofNullable(usable.firstEntry()))
        .map(then -> new Rates(now.minus(then.getKey()), then.getValue()));
  }
}
