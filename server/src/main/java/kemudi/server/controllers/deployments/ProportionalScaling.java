package kemudi.server.controllers.deployments;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.apps.ReplicaSet;

/// Shares a change of `replicas` among the revisions that have pods, so that scaling in the middle
/// of a rollout neither hastens it nor takes it back.
final class ProportionalScaling {
  private ProportionalScaling() {}

  /// The size that each ReplicaSet in play should have.
  static Map<ReplicaSet, Integer> sizes(Rollout rollout) {
    List<ReplicaSet> active = rollout.active();
    Map<ReplicaSet, Integer> sizes = new LinkedHashMap<>();
    if (active.size() <= 1) {
      Stream.concat(active.stream(), rollout.all().reversed().stream())
          .findFirst()
          .ifPresent(only -> sizes.put(only, rollout.wanted()));
    } else if (rollout.current().filter(set -> suffices(rollout, set)).isPresent()) {
      active.forEach(set -> sizes.put(set, rollout.old().contains(set) ? 0 : rollout.wanted()));
    } else if (rollout.recreates()) {
      active.forEach(set -> sizes.put(set, Rollout.size(set)));
    } else {
      return shared(rollout, active);
    }
    return sizes;
  }

  private static boolean suffices(Rollout rollout, ReplicaSet set) {
    return Rollout.size(set) == rollout.wanted()
        && set.status().availableReplicas() == rollout.wanted()
        && Revisions.number(set, Revisions.DESIRED).orElse(-1) == rollout.wanted();
  }

  private static Map<ReplicaSet, Integer> shared(Rollout rollout, List<ReplicaSet> active) {
    int total = rollout.wanted() == 0 ? 0 : rollout.mostPods();
    int left = total - rollout.sum(Rollout::size);
    boolean growing = left > 0;
    // The largest is served first. Among equals, growth favours the newer and shrinking the older.
    List<ReplicaSet> order =
        active.stream()
            .sorted(
                Comparator.comparingInt(Rollout::size)
                    .reversed()
                    .thenComparing(
                        growing ? Rollout.OLDEST_FIRST.reversed() : Rollout.OLDEST_FIRST))
            .toList();
    Map<ReplicaSet, Integer> sizes = new LinkedHashMap<>();
    for (ReplicaSet set : order) {
      int size = Rollout.size(set);
      long formerTotal = Revisions.number(set, Revisions.MOST).orElse(rollout.sum(Rollout::size));
      long share = Math.round((double) size * total / Math.max(1, formerTotal)) - size;
      int change = growing ? Math.clamp(share, 0, left) : Math.clamp(share, left, 0);
      sizes.put(set, size + change);
      left -= change;
    }
    sizes.merge(order.getFirst(), left, (size, rest) -> Math.max(0, size + rest));
    return sizes;
  }
}
