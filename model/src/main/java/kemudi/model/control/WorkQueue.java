package kemudi.model.control;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import kemudi.model.client.ApiException;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Threads;
import kemudi.model.lifecycle.Timers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keys that wait to be reconciled. A key that is added twice waits once, no two threads work on
/// one key, a key that is added during its pass gets another, and a pass that throws is repeated
/// with back-off. An idle queue has no thread.
public final class WorkQueue<K> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
  private static final Backoff RETRY = new Backoff(Duration.ofMillis(5), Duration.ofSeconds(30));

  /// Conflicts are routine, so they are logged only once one key has had this many in a row.
  private static final int QUIET_CONFLICTS = 8;

  private record Alarm(Duration due, Timers.Timer timer) {}

  private final String name;
  private final Timers timers;
  private final Threads threads;
  private final LinkedHashSet<K> waiting = new LinkedHashSet<>();
  private final Set<K> active = new HashSet<>();
  private final Set<K> again = new HashSet<>();
  private final Map<K, Integer> failures = new HashMap<>();
  private final Map<K, Alarm> alarms = new HashMap<>();
  private Function<K, Next> reconcile = _ -> Next.DONE;
  private int freeWorkers;

  public WorkQueue(String name, Timers timers) {
    this.name = name;
    this.timers = timers;
    this.threads = new Threads(name);
  }

  /// Starts to reconcile, up to `workers` keys at a time. Keys that were added earlier have waited.
  public synchronized void serve(int workers, Function<K, Next> reconciler) {
    reconcile = reconciler;
    freeWorkers = workers;
    dispatch();
  }

  public synchronized void add(K key) {
    (active.contains(key) ? again : waiting).add(key);
    dispatch();
  }

  /// Adds a key after a delay, unless it is already due sooner.
  public synchronized void addAfter(K key, Duration delay) {
    Duration due = timers.elapsed().plus(delay);
    Alarm set = alarms.get(key);
    if (!delay.isPositive()) {
      add(key);
    } else if (!threads.isClosed() && (set == null || due.compareTo(set.due()) < 0)) {
      if (set != null) {
        set.timer().cancel();
      }
      alarms.put(key, new Alarm(due, timers.after(delay, () -> ring(key))));
    }
  }

  /// Drops the delay that is set for a key whose object has gone, which would otherwise be kept for
  /// as long as it had to run.
  public synchronized void cancelDelay(K key) {
    Alarm set = alarms.remove(key);
    if (set != null) {
      set.timer().cancel();
    }
  }

  /// Whether no key is waiting or being worked on. Delayed keys do not count.
  public synchronized boolean isIdle() {
    return waiting.isEmpty() && active.isEmpty();
  }

  private synchronized void ring(K key) {
    alarms.remove(key);
    add(key);
  }

  private void dispatch() {
    while (freeWorkers > 0 && !waiting.isEmpty()) {
      K key = waiting.removeFirst();
      Function<K, Next> reconciler = reconcile;
      freeWorkers--;
      active.add(key);
      threads.start(() -> pass(key, reconciler));
    }
  }

  private void pass(K key, Function<K, Next> reconciler) {
    try {
      succeeded(key, reconciler.apply(key));
    } catch (RuntimeException e) {
      failed(key, e);
    } finally {
      release(key);
    }
  }

  private synchronized void succeeded(K key, Next next) {
    failures.remove(key);
    next.delay().ifPresent(delay -> addAfter(key, delay));
  }

  private synchronized void failed(K key, RuntimeException cause) {
    if (threads.isClosed()) {
      return;
    }
    int count = failures.merge(key, 1, Integer::sum);
    if (!(cause instanceof ApiException || cause instanceof Problem)) {
      LOG.error("{} failed on {}", name, key, cause);
    } else if (count > QUIET_CONFLICTS
        || !(cause instanceof ApiException refusal
            && (refusal.code() == 409 || refusal.isNotFound()))) {
      LOG.warn("{} will try {} again: {}", name, key, cause.getMessage());
    }
    addAfter(key, RETRY.after(count));
  }

  private synchronized void release(K key) {
    active.remove(key);
    freeWorkers++;
    if (again.remove(key)) {
      waiting.add(key);
    }
    dispatch();
  }

  @Override
  public void close() {
    threads.close();
    synchronized (this) {
      alarms.values().forEach(alarm -> alarm.timer().cancel());
      alarms.clear();
    }
  }
}
