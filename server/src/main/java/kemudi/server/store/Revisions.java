package kemudi.server.store;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import kemudi.server.store.Store.Change;
import org.jspecify.annotations.Nullable;

/// The memory that every store serves its reads from: the current objects, and as many recent
/// changes as fit in a budget of bytes. One thread appends, and only what is already durable.
final class Revisions {
  /// About what a remembered change costs besides the superseded object's bytes.
  private static final int CHANGE_OVERHEAD = 256;

  /// So that a reader that is far behind holds the lock, and memory, only briefly.
  private static final int MOST_CHANGES_AT_ONCE = 512;

  /// One resource's objects and changes. Watchers wait here, so other resources never wake them.
  private final class Shelf {
    final NavigableMap<String, Entry> objects = new TreeMap<>();
    final NavigableMap<Long, Change> changes = new TreeMap<>();
    final Waiters waiters = new Waiters();
    long forgotten = origin;

    /// Of the latest change, or the origin. Every request asks for it, so it takes no lock.
    volatile long latest = origin;
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Map<String, Shelf> shelves = new ConcurrentHashMap<>();
  private final Deque<Change> history = new ArrayDeque<>();
  private long budget;
  private final Condition advanced = lock.newCondition();
  private long origin;
  private long spent;
  private volatile long revision;

  Revisions(long budget) {
    this.budget = budget;
  }

  /// Starts over with the objects of a revision before which no change is known. Whoever was
  /// following changes learns that it has missed some.
  void restart(long from, List<Entry> entries) {
    lock.lock();
    try {
      origin = from;
      history.clear();
      spent = 0;
      for (Shelf shelf : shelves.values()) {
        shelf.objects.clear();
        shelf.changes.clear();
        shelf.forgotten = from;
        shelf.latest = from;
        shelf.waiters.wakeAll(revision);
      }
      entries.forEach(this::restore);
      advance(from);
    } finally {
      lock.unlock();
    }
  }

  /// Ends the wait of all who are waiting for changes.
  void wakeAll() {
    lock.lock();
    try {
      shelves.values().forEach(shelf -> shelf.waiters.wakeAll(revision));
    } finally {
      lock.unlock();
    }
  }

  /// Moves on to a revision at which no object changed.
  void advance(long next) {
    lock.lock();
    try {
      revision = next;
      advanced.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /// Returns whether a revision has been reached, as soon as it has or the time is up.
  boolean await(long wanted, Duration patience) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      long left = patience.toNanos();
      while (revision < wanted && left > 0) {
        left = advanced.awaitNanos(left);
      }
      return revision >= wanted;
    } finally {
      lock.unlock();
    }
  }

  long revision() {
    return revision;
  }

  long lastChange(String collection) {
    Shelf known = shelves.get(collection);
    if (known != null) {
      return known.latest;
    }
    lock.lock();
    try {
      return shelf(collection + "/").latest;
    } finally {
      lock.unlock();
    }
  }

  @Nullable Entry get(String key) {
    lock.lock();
    try {
      return shelf(key).objects.get(key);
    } finally {
      lock.unlock();
    }
  }

  Store.Snapshot list(String prefix, String after, long at) {
    lock.lock();
    try {
      Shelf shelf = shelf(prefix);
      int last = prefix.length() - 1;
      String end = prefix.substring(0, last) + (char) (prefix.charAt(last) + 1);
      String start = after.startsWith(prefix) ? after : prefix;
      NavigableMap<String, Entry> range = shelf.objects.subMap(start, false, end, false);
      if (at != 0) {
        requireRemembered(shelf, at);
        range = new TreeMap<>(range);
        for (Change change : shelf.changes.tailMap(at, false).descendingMap().values()) {
          if (change.key().startsWith(prefix) && change.key().compareTo(start) > 0) {
            set(range, change.key(), change.before());
          }
        }
      }
      return new Store.Snapshot(new ArrayList<>(range.values()), at == 0 ? revision : at);
    } finally {
      lock.unlock();
    }
  }

  Store.Snapshot everything() {
    lock.lock();
    try {
      List<Entry> entries = new ArrayList<>();
      shelves.values().forEach(shelf -> entries.addAll(shelf.objects.values()));
      return new Store.Snapshot(entries, revision);
    } finally {
      lock.unlock();
    }
  }

  Store.Changes changes(String collection, Topic topic, long since, Duration patience)
      throws InterruptedException {
    lock.lockInterruptibly();
    try {
      Shelf shelf = shelf(collection + "/");
      Store.Changes ready = read(shelf, topic, since);
      if (!ready.changes().isEmpty() || ready.revision() < revision) {
        return ready;
      }
      // What passes meanwhile is of other topics, so it is neither read nor missed if forgotten.
      OptionalLong quietUntil = shelf.waiters.await(topic, lock.newCondition(), patience);
      return read(shelf, topic, Math.max(since, quietUntil.orElse(revision)));
    } finally {
      lock.unlock();
    }
  }

  private Store.Changes read(Shelf shelf, Topic topic, long since) {
    requireRemembered(shelf, since);
    List<Change> changes = new ArrayList<>();
    int seen = 0;
    for (Change change : shelf.changes.tailMap(since, false).values()) {
      if (topic.covers(change)) {
        changes.add(change);
      }
      if (++seen == MOST_CHANGES_AT_ONCE) {
        return new Store.Changes(changes, change.revision());
      }
    }
    return new Store.Changes(changes, Math.max(revision, since));
  }

  /// Adds an object that was last written at or before the origin.
  void restore(Entry entry) {
    lock.lock();
    try {
      shelf(entry.key()).objects.put(entry.key(), entry);
    } finally {
      lock.unlock();
    }
  }

  /// Applies the next revision, and tells `forgotten` of each old change that makes room for it.
  Change append(long next, String key, @Nullable Entry entry, Consumer<Change> forgotten) {
    lock.lock();
    try {
      Shelf shelf = shelf(key);
      Change change = new Change(next, set(shelf.objects, key, entry), entry);
      shelf.latest = next;
      shelf.changes.put(next, change);
      history.add(change);
      spent += cost(change);
      trim(forgotten);
      shelf.waiters.wake(change, revision);
      advance(next);
      return change;
    } finally {
      lock.unlock();
    }
  }

  /// Sets another budget, and tells `forgotten` of each change that no longer fits.
  void limit(long bytes, Consumer<Change> forgotten) {
    lock.lock();
    try {
      budget = bytes;
      trim(forgotten);
    } finally {
      lock.unlock();
    }
  }

  private void trim(Consumer<Change> forgotten) {
    while (spent > budget && history.size() > 1) {
      forgotten.accept(forgetOldest());
    }
  }

  private Change forgetOldest() {
    Change oldest = history.remove();
    Shelf shelf = shelf(oldest.key());
    shelf.changes.remove(oldest.revision());
    shelf.forgotten = oldest.revision();
    spent -= cost(oldest);
    return oldest;
  }

  /// What history alone keeps in memory: the new object is current, or counted by a later change.
  static long cost(Change change) {
    return CHANGE_OVERHEAD + (change.before() == null ? 0L : change.before().bytes().length);
  }

  private static void requireRemembered(Shelf shelf, long revision) {
    if (revision < shelf.forgotten) {
      throw new CompactedException(revision, shelf.forgotten);
    }
  }

  /// Returns what the key held.
  private static @Nullable Entry set(
      Map<String, Entry> objects, String key, @Nullable Entry entry) {
    return entry == null ? objects.remove(key) : objects.put(key, entry);
  }

  private Shelf shelf(String key) {
    String collection = key.substring(0, key.indexOf('/'));
    Shelf shelf = shelves.get(collection);
    return shelf != null ? shelf : shelves.computeIfAbsent(collection, _ -> new Shelf());
  }
}
