package kemudi.server.store;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.lifecycle.Problem;
import kemudi.server.scheduler.decide.Snapshot;
import org.jspecify.annotations.Nullable;

/// The half of a store that answers reads, which is the same whatever makes the writes durable.
abstract class MemoryStore implements DurableStore {
  /// The memory that past revisions may fill, for watches and paged lists to continue from.
  static final long HISTORY_BYTES = 16 << 20;

  final Sealer sealer;
  final Revisions memory;

  /// The key of each claim's holder.
  final Map<String, String> claims = new ConcurrentHashMap<>();

  /// Held while objects and claims change, so that a dump finds them in step.
  final Object changing = new Object();

  MemoryStore(Sealer sealer, long historyBytes) {
    this.sealer = sealer;
    this.memory = new Revisions(historyBytes);
  }

  static void requireSound(Commit commit) {
    if (commit.object() == null && commit.expected() == 0) {
      throw new IllegalArgumentException("a deletion must name the revision that it deletes");
    }
  }

  static Problem closed() {
    return new Problem("store-closed", "The server is stopping", "Try again once it is back.");
  }

  @Override
  public Dump dump() {
    barrier();
    Store.Snapshot all;
    Map<String, String> held;
    synchronized (changing) {
      all = memory.everything();
      held = new HashMap<>(claims);
    }
    SortedMap<String, byte[]> objects = new TreeMap<>();
    long newestSecret = 0;
    for (Entry entry : all.entries()) {
      objects.put(entry.key(), sealer.seal(entry.key(), entry.bytes()));
      if (Dump.isSealed(entry.key())) {
        newestSecret = Math.max(newestSecret, entry.revision());
      }
    }
    return new Dump(all.revision(), newestSecret, objects, new TreeMap<>(held));
  }

  @Override
  public long revision() {
    return memory.revision();
  }

  @Override
  public @Nullable Entry get(String key) {
    return memory.get(key);
  }

  @Override
  public boolean isClaimed(String claim) {
    return claims.containsKey(claim);
  }

  @Override
  public Snapshot list(String prefix, String after, long revision) {
    return memory.list(prefix, after, revision);
  }

  @Override
  public long lastChange(String collection) {
    return memory.lastChange(collection);
  }

  @Override
  public Changes changes(String collection, Topic topic, long since, Duration patience)
      throws InterruptedException {
    return memory.changes(collection, topic, since, patience);
  }
}
