package kemudi.server.controllers.autoscaling;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What one autoscaler has recommended and done lately.
///
/// @param changes the replicas that each rescale added, or if negative took away
record Past(List<Entry> recommendations, List<Entry> changes) {
  static final Past NONE = new Past(List.of(), List.of());

  /// No window or period may be longer.
  private static final Duration KEPT = Duration.ofHours(1);

  record Entry(Instant at, int replicas) {}

  Past recommending(int replicas, Instant now) {
    return new Past(added(recommendations, new Entry(now, replicas)), changes);
  }

  Past changedBy(int replicas, Instant now) {
    return new Past(recommendations, added(changes, new Entry(now, replicas)));
  }

  IntStream recommendedWithin(int seconds, Instant now) {
    return within(recommendations, Duration.ofSeconds(seconds), now).mapToInt(Entry::replicas);
  }

  int changeWithin(int seconds, Instant now) {
    return within(changes, Duration.ofSeconds(seconds), now).mapToInt(Entry::replicas).sum();
  }

  private static List<Entry> added(List<Entry> entries, Entry entry) {
    return Stream.concat(within(entries, KEPT, entry.at()), Stream.of(entry)).toList();
  }

  private static Stream<Entry> within(List<Entry> entries, Duration window, Instant now) {
    return entries.stream().filter(entry -> entry.at().isAfter(now.minus(window)));
  }
}
