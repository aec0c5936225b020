package kemudi.server.store;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.Condition;

/// The readers that wait for a change in one collection, by their topic. All of it is used under
/// the lock that their conditions belong to.
final class Waiters {
  private static final class Waiter {
    final Condition called;
    OptionalLong quietUntil = OptionalLong.empty();

    Waiter(Condition called) {
      this.called = called;
    }
  }

  private final Map<Topic, Set<Waiter>> byTopic = new HashMap<>();

  /// Set for good by the first reader that follows a node, as it takes an object's tree to tell.
  private boolean withNodes;

  /// Waits to be woken, and returns the revision up to which nothing of the topic had changed, or
  /// nothing if the time ran out first.
  OptionalLong await(Topic topic, Condition condition, Duration patience)
      throws InterruptedException {
    Waiter waiter = new Waiter(condition);
    Set<Waiter> fellows = byTopic.computeIfAbsent(topic, _ -> new LinkedHashSet<>());
    fellows.add(waiter);
    withNodes |= !topic.node().isEmpty();
    try {
      long left = patience.toNanos();
      while (left > 0 && waiter.quietUntil.isEmpty()) {
        left = condition.awaitNanos(left);
      }
      return waiter.quietUntil;
    } finally {
      if (waiter.quietUntil.isEmpty() && fellows.remove(waiter) && fellows.isEmpty()) {
        byTopic.remove(topic);
      }
    }
  }

  /// Wakes those whom a change concerns. `before` is the store's revision before it.
  void wake(Store.Change change, long before) {
    if (!byTopic.isEmpty()) {
      Topic.allOf(change, withNodes).forEach(topic -> wake(topic, before));
    }
  }

  void wakeAll(long revision) {
    List.copyOf(byTopic.keySet()).forEach(topic -> wake(topic, revision));
  }

  private void wake(Topic topic, long quietUntil) {
    for (Waiter waiter : Objects.requireNonNullElse(byTopic.remove(topic), Set.<Waiter>of())) {
      waiter.quietUntil = OptionalLong.of(quietUntil);
      waiter.called.signal();
    }
  }
}
