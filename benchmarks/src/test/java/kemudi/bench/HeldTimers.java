package kemudi.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.lifecycle.Timers;

/// The machine's time, with timers that can be held back, so that the heartbeats of a thousand
/// nodes are not counted into the cost of something else.
final class HeldTimers implements Timers, AutoCloseable {
  private final SystemTimers system = new SystemTimers();
  private final ReentrantLock gate = new ReentrantLock();
  private volatile Duration skipped = Duration.ZERO;
  private volatile Optional<Duration> heldAt = Optional.empty();

  /// Runs work during which no time passes and no timer rings.
  void holding(Runnable work) {
    gate.lock();
    Duration began = system.elapsed();
    heldAt = Optional.of(elapsed());
    try {
      work.run();
    } finally {
      skipped = skipped.plus(system.elapsed().minus(began));
      heldAt = Optional.empty();
      gate.unlock();
    }
  }

  @Override
  public Instant instant() {
    return system.instant();
  }

  @Override
  public Duration elapsed() {
    return heldAt.orElseGet(() -> system.elapsed().minus(skipped));
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    return system.after(
        delay,
        () -> {
          gate.lock();
          try {
            task.run();
          } finally {
            gate.unlock();
          }
        });
  }

  @Override
  public void close() {
    system.close();
  }
}
