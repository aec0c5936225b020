package kemudi.model.lifecycle;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import jdk.management.VirtualThreadSchedulerMXBean;

/// Time that moves only when a test moves it.
public final class ManualTimers implements Timers {
  private static final VirtualThreadSchedulerMXBean THREADS =
      ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);

  /// For threads that never rest, such as those of a test that makes load.
  private static final Duration PATIENCE = Duration.ofSeconds(1);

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

  /// Moves the time in one jump, and runs the timers that have fallen due, in order.
  ///
  /// Code that reads the time and then sets a timer would set it too late if the jump came between
  /// the two, so the jump waits for the virtual threads that are running.
  public void advance(Duration step) {
    awaitRest();
    synchronized (this) {
      elapsed = elapsed.plus(step);
    }
    for (Due due = nextDue(); due != null; due = nextDue()) {
      due.task().run();
    }
  }

  private static void awaitRest() {
    long began = System.nanoTime();
    while (THREADS.getQueuedVirtualThreadCount() + THREADS.getMountedVirtualThreadCount() > 0
        && System.nanoTime() - began < PATIENCE.toNanos()) {
      LockSupport.parkNanos(100_000);
    }
  }

  /// How many timers are set.
  public synchronized int pending() {
    return waiting.size();
  }

  private synchronized Due nextDue() {
    return waiting.isEmpty() || waiting.peek().at().compareTo(elapsed) > 0
        ? null
        : waiting.remove();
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
