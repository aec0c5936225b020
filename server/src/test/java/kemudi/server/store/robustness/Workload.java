package kemudi.server.store.robustness;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Threads;
import kemudi.server.store.Commit;
import kemudi.server.store.CompactedException;
import kemudi.server.store.Entry;
import kemudi.server.store.Store;
import kemudi.server.store.robustness.Event.Expired;
import kemudi.server.store.robustness.Event.Read;
import kemudi.server.store.robustness.Event.Refused;
import kemudi.server.store.robustness.Event.Revision;
import kemudi.server.store.robustness.Event.Saw;
import kemudi.server.store.robustness.Event.Watched;
import kemudi.server.store.robustness.Event.Write;
import kemudi.server.store.robustness.Event.Wrote;

/// Writers that race for a few keys, and watchers that keep up or lag, all telling what they saw.
final class Workload implements AutoCloseable {
  /// So small that the store compacts all the time.
  static final long HISTORY_BYTES = 64 << 10;

  /// About half of the revisions that fit in it.
  static final int REMEMBERED = 40;

  static final int WATCHERS = 3;

  private static final int WRITERS = 6;
  private static final int KEYS = 4;
  private static final Duration PAUSE = Duration.ofMillis(20);

  private final Threads threads = new Threads("workload");
  private final List<Supplier<Store>> servers;
  private final Consumer<Event> history;

  /// Takes the revision from which each watcher resumes. The seed also makes its values unique.
  Workload(
      long seed, List<Supplier<Store>> servers, List<Long> positions, Consumer<Event> history) {
    this.servers = servers;
    this.history = history;
    for (int i = 0; i < WRITERS; i++) {
      Random random = new Random(seed * 100 + i);
      String name = seed + "/" + i;
      Supplier<Store> server = servers.get(i % servers.size());
      threads.start(() -> work(name, server, random));
    }
    for (int i = 0; i < WATCHERS; i++) {
      int watcher = i;
      threads.start(
          () -> watch(watcher, positions.get(watcher), new Random(seed * 100 + WRITERS + watcher)));
    }
  }

  private void work(String name, Supplier<Store> server, Random random)
      throws InterruptedException {
    for (int n = 0; !threads.isClosed(); n++) {
      String id = name + "/" + n;
      String key = "secrets/" + random.nextInt(KEYS);
      try {
        if (random.nextInt(3) == 0) {
          read(server.get(), id, key);
        } else {
          write(server.get(), id, key, random.nextInt(5) == 0);
        }
      } catch (Problem _) {
        Thread.sleep(PAUSE); // the outcome stays unknown
      }
    }
  }

  private void read(Store store, String id, String key) {
    history.accept(new Read(id, key));
    store.barrier();
    Entry entry = store.get(key);
    history.accept(new Saw(id, value(entry), entry == null ? 0 : entry.revision()));
  }

  private void write(Store store, String id, String key, boolean deleting) {
    Entry old = store.get(key);
    long expected = old == null ? 0 : old.revision();
    boolean deletes = deleting && old != null;
    JsonObject object =
        JsonObject.of("metadata", JsonObject.of("name", "n"))
            .with("value", id)
            .with("weight", "x".repeat(400));
    history.accept(new Write(id, key, value(old), deletes ? Event.ABSENT : id));
    history.accept(
        store
            .commit(deletes ? Commit.delete(key, expected) : Commit.put(key, expected, object))
            .<Event>map(change -> new Wrote(id, change.revision()))
            .orElse(new Refused(id)));
  }

  /// Each call may go to another server. Watcher 0 keeps up, and the last one often falls too far
  /// behind.
  private void watch(int watcher, long from, Random random) throws InterruptedException {
    long position = from;
    while (!threads.isClosed()) {
      Store store = servers.get(random.nextInt(servers.size())).get();
      try {
        store.changes(
            "secrets",
            position + random.nextInt(1 + watcher * 2 * REMEMBERED),
            Duration.ofSeconds(5));
        Store.Changes changes = store.changes("secrets", position, Duration.ZERO);
        history.accept(
            new Watched(
                watcher,
                position,
                changes.revision(),
                changes.changes().stream()
                    .map(
                        change ->
                            new Revision(change.revision(), change.key(), value(change.after())))
                    .toList()));
        position = changes.revision();
      } catch (CompactedException _) {
        history.accept(new Expired(watcher, position));
        position = store.list("secrets/", "", 0).revision();
      } catch (Problem _) {
        Thread.sleep(PAUSE); // that server is cut off
      }
    }
  }

  private static String value(Entry entry) {
    return entry == null ? Event.ABSENT : entry.tree().string("value");
  }

  @Override
  public void close() {
    threads.close();
  }
}
