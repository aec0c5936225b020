package kemudi.server.traffic;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;

/// How many requests of each sort there have been, and how long they took.
public final class RequestCounts {
  /// The upper bounds of the buckets of time.
  public static final List<Duration> BOUNDS =
      LongStream.of(1, 5, 25, 100, 500, 1000, 5000, 30_000).mapToObj(Duration::ofMillis).toList();

  /// Its parts are "" for what is not served, so strangers cannot make new sorts.
  public record Sort(String verb, String group, String resource, String subresource) {}

  /// The requests of one sort.
  public static final class Tally {
    private final Map<Integer, Long> byStatus = new TreeMap<>();
    private final long[] within = new long[BOUNDS.size()];
    private long nanos;

    private synchronized void add(int status, Duration took) {
      byStatus.merge(status, 1L, Long::sum);
      nanos += took.toNanos();
      for (int i = within.length - 1; i >= 0 && took.compareTo(BOUNDS.get(i)) <= 0; i--) {
        within[i]++;
      }
    }

    public synchronized Totals totals() {
      return new Totals(new TreeMap<>(byStatus), LongStream.of(within).boxed().toList(), nanos);
    }
  }

  /// A tally at one moment, with how many requests ended within each of the [#BOUNDS].
  public record Totals(Map<Integer, Long> byStatus, List<Long> within, long nanos) {}

  private final Map<Sort, Tally> tallies = new ConcurrentHashMap<>();

  public void add(Sort sort, int status, Duration took) {
    tallies.computeIfAbsent(sort, _ -> new Tally()).add(status, took);
  }

  public void forEach(BiConsumer<Sort, Totals> reader) {
    tallies.forEach((sort, tally) -> reader.accept(sort, tally.totals()));
  }
}
