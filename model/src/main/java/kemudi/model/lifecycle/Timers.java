package kemudi.model.lifecycle;

import java.time.Duration;
import java.time.InstantSource;

/// The time, handed in so that a test can move it.
public interface Timers extends InstantSource {
  /// A task that is waiting for its time.
  @FunctionalInterface
  interface Timer {
    void cancel();
  }

  /// Time since some fixed moment. Unlike [#instant] it never jumps, so use it to measure.
  Duration elapsed();

  /// Runs a task later, on a thread that all timers share: it must not block.
  Timer after(Duration delay, Runnable task);
}
