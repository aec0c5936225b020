package kemudi.server.store;

import java.time.Duration;
import java.util.Optional;
import kemudi.model.lifecycle.Problem;
import kemudi.server.scheduler.decide.Snapshot;
import kemudi.server.store.Store.Change;
import org.jspecify.annotations.Nullable;

/// A store whose commits happen only while one key stays at one revision. It is how a leader that
/// has been deposed, and does not know it yet, is kept from writing.
public record FencedStore(Store store, String key, long term) implements Store {
  @Override
  public Optional<Change> commit(Commit commit) {
    Optional<Change> change = store.commit(commit.guardedBy(key, term));
    if (change.isEmpty()) {
      requireTerm();
    }
    return change;
  }

  /// Every request begins here, also one that is carried out by another client, as starting a build
  /// is.
  @Override
  public void barrier() {
    store.barrier();
    requireTerm();
  }

  private void requireTerm() {
    Entry fence = store.get(key);
    if (fence == null || fence.revision() != term) {
      throw new Problem(
          "deposed", "This server no longer leads", "Its successor takes over the work.");
    }
  }

  @Override
  public long revision() {
    return store.revision();
  }

  @Override
  public long lastChange(String collection) {
    return store.lastChange(collection);
  }

  @Override
  public @Nullable Entry get(String name) {
    return store.get(name);
  }

  @Override
  public boolean isClaimed(String claim) {
    return store.isClaimed(claim);
  }

  @Override
  public Snapshot list(String prefix, String after, long revision) {
    return store.list(prefix, after, revision);
  }

  @Override
  public Changes changes(String collection, Topic topic, long since, Duration patience)
      throws InterruptedException {
    return store.changes(collection, topic, since, patience);
  }

  /// The store beneath is its owner's to start and close.
  @Override
  public void start() {}

  @Override
  public void close() {}
}
