package kemudi.model.lifecycle;

import java.time.Duration;

/// A delay that doubles with each failure, up to a limit.
public record Backoff(Duration first, Duration longest) {
  /// The delay after this many failures in a row, counted from one.
  public Duration after(int failures) {
    Duration delay = first.multipliedBy(1L << Math.clamp(failures - 1L, 0, 30));
    return delay.compareTo(longest) < 0 ? delay : longest;
  }
}
