package kemudi.server.store;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import kemudi.model.lifecycle.Component;
import org.jspecify.annotations.Nullable;

/// An ordered log of revisions, read from memory.
///
/// A key is `collection/name` or `collection/namespace/name`. The store gives each commit the next
/// revision, and one object changes in each.
public interface Store extends Component {
  /// The objects under a prefix as they were at a revision, in the order of their keys.
  record Snapshot(List<Entry> entries, long revision) {}

  /// One revision. `before` is null for a creation, and `after` for a deletion.
  record Change(long revision, @Nullable Entry before, @Nullable Entry after) {
    public String key() {
      return requireNonNull(after == null ? before : after).key();
    }
  }

  /// A collection's changes in order, with none left out up to `revision`.
  record Changes(List<Change> changes, long revision) {}

  /// Waits until reads here show every commit that was acknowledged, anywhere, before this call.
  /// Throws a `Problem` if that cannot be told, as on a server that is cut off from the others.
  void barrier();

  long revision();

  /// The revision of a collection's latest change, or if it has had none since the store was
  /// opened, one no later than that.
  long lastChange(String collection);

  @Nullable Entry get(String key);

  boolean isClaimed(String claim);

  /// Lists the keys under a prefix that sort after `after`, at a revision, or for 0 at the current
  /// one. Throws [CompactedException] if that revision can no longer be rebuilt.
  Snapshot list(String prefix, String after, long revision);

  /// What has changed in a collection since a revision. Waits, no longer than `patience`, for there
  /// to be something. The store keeps nothing for a reader, so a slow one costs no memory; it gets
  /// [CompactedException] once changes that it has not read are forgotten, and a `Problem` once a
  /// barrier has failed.
  default Changes changes(String collection, long since, Duration patience)
      throws InterruptedException {
    return changes(collection, Topic.EVERYTHING, since, patience);
  }

  /// The same for one topic of a collection.
  Changes changes(String collection, Topic topic, long since, Duration patience)
      throws InterruptedException;

  /// Makes a commit durable and returns its change, or nothing if a precondition does not hold. In
  /// that case reads already show whatever it lost to. Throws a `Problem` if it cannot be stored.
  Optional<Change> commit(Commit commit);
}
