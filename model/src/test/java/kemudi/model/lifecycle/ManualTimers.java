package kemudi.model.lifecycle;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/// Time that moves only when a test moves it.
public final class ManualTimers implements Timers {
  private record Due(Duration at, long order, Runnable task) {}

  private final Instant origin;
  private final Queue<Due> waiting =
      new PriorityQueue<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
  private Duration elapsed = Duration.ZERO;
  private long order;

  /// Starts at the real time, because TLS checks certificates against that.
  public ManualTimers() {
    this(Instant.now().truncatedTo(java.time.temporal.ChronoUnit.SECONDS));
  }

  public ManualTimers(Instant origin) {
    this.origin = origin;
  }

  /// Moves the time, and runs each timer that falls due on the way.
  public void advance(Duration step) {
    Duration end = elapsed().plus(step);
    for (Due due = nextUntil(end); due != null; due = nextUntil(end)) {
      due.task().run();
    }
  }

  /// How many timers are set.
  public synchronized int pending() {
    return waiting.size();
  }

  private synchronized Due nextUntil(Duration end) {
    Due due = waiting.isEmpty() || waiting.peek().at().compareTo(end) > 0 ? null : waiting.remove();
    elapsed = due == null ? end : due.at();
    return due;
  }

  @Override
  public Instant instant() {
    return origin.plus(elapsed());
  }

  @Override
  public synchronized Duration elapsed() {
    return elapsed;
  }

  @Override
  public synchronized Timer after(Duration delay, Runnable task) {
    Due due = new Due(elapsed.plus(delay.isNegative() ? Duration.ZERO : delay), order++, task);
    waiting.add(due);
    return () -> {
      synchronized (this) {
        waiting.remove(due);
      }
    };
  }
}
