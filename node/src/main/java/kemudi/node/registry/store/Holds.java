package kemudi.node.registry.store;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import kemudi.model.lifecycle.Timers;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RepositoryName;

/// What pushes under way rely on. A push sends or finds its parts first and the manifest that uses
/// them last; in between they look like garbage. The protocol does not say which requests make one
/// push, so holds are counted: each upload or check takes one, each new manifest gives one back,
/// and those left over expire. Used under the store's lock.
final class Holds {
  private record Key(RepositoryName repository, Digest digest) {}

  private record Hold(int count, Duration renewed) {}

  private final Map<Key, Hold> holds = new HashMap<>();
  private final Timers timers;
  private final Duration patience;
  private final Instant since;

  Holds(Timers timers, Duration patience) {
    this.timers = timers;
    this.patience = patience;
    this.since = timers.instant();
  }

  void take(RepositoryName repository, Digest digest) {
    holds.merge(
        new Key(repository, digest),
        new Hold(1, timers.elapsed()),
        (old, fresh) -> new Hold(old.count() + 1, fresh.renewed()));
  }

  void release(RepositoryName repository, Digest digest) {
    holds.computeIfPresent(
        new Key(repository, digest),
        (_, hold) -> hold.count() > 1 ? new Hold(hold.count() - 1, hold.renewed()) : null);
  }

  void dropExpired() {
    holds.values().removeIf(hold -> timers.elapsed().minus(hold.renewed()).compareTo(patience) > 0);
  }

  boolean isHeld(RepositoryName repository, Digest digest) {
    return holds.containsKey(new Key(repository, digest));
  }

  /// Whether something added at that time may have had a hold that a restart has lost.
  boolean mayHaveLost(Instant added) {
    return added.isBefore(since) && added.plus(patience).isAfter(timers.instant());
  }
}
