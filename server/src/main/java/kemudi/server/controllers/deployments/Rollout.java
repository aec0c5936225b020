package kemudi.server.controllers.deployments;

import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.apps.RollingUpdateDeployment;
import kemudi.model.value.IntOrString;

/// A Deployment with its ReplicaSets.
///
/// @param current the one that has the Deployment's template
/// @param old the others, oldest first
record Rollout(Deployment deployment, Optional<ReplicaSet> current, List<ReplicaSet> old) {
  /// Creation times are whole seconds, so the revision breaks ties.
  static final Comparator<ReplicaSet> OLDEST_FIRST =
      Comparator.comparing((ReplicaSet set) -> set.metadata().creationTimestampOr(Instant.EPOCH))
          .thenComparingLong(Revisions::of)
          .thenComparing(ReplicaSet::name);

  static Rollout of(Deployment deployment, List<ReplicaSet> sets) {
    List<ReplicaSet> old = new ArrayList<>(sets);
    old.sort(OLDEST_FIRST);
    Optional<ReplicaSet> current =
        old.stream().filter(set -> Revisions.hasTemplate(set, deployment)).findFirst();
    current.ifPresent(old::remove);
    return new Rollout(deployment, current, List.copyOf(old));
  }

  static int size(ReplicaSet set) {
    return set.spec().replicasOr(1);
  }

  /// Its available pods, less those that it has been told to delete and may still be counting.
  static int staying(ReplicaSet set) {
    return Math.min(size(set), set.status().availableReplicas());
  }

  /// Whether it has no pods and is known to be making none.
  static boolean isEmpty(ReplicaSet set) {
    return size(set) == 0
        && set.status().replicas() == 0
        && set.status().observedGeneration() >= set.metadata().generation();
  }

  /// The old ones, and last the current one.
  List<ReplicaSet> all() {
    return Stream.concat(old.stream(), current.stream()).toList();
  }

  List<ReplicaSet> active() {
    return all().stream().filter(set -> size(set) > 0).toList();
  }

  int sum(java.util.function.ToIntFunction<ReplicaSet> count) {
    return all().stream().mapToInt(count).sum();
  }

  int wanted() {
    return deployment.spec().replicasOr(1);
  }

  boolean recreates() {
    return deployment.spec().strategy().type().equals("Recreate");
  }

  /// The most pods that there may be during a rollout.
  int mostPods() {
    return Math.clamp((long) wanted() + surge(), 0, Integer.MAX_VALUE);
  }

  /// The fewest pods that must stay available. If both limits round to zero, one pod may be
  /// missing, or nothing could move.
  int fewestAvailable() {
    if (recreates()) {
      return wanted();
    }
    int unavailable =
        limits().maxUnavailableOr(IntOrString.of(0)).scaled(wanted(), RoundingMode.DOWN);
    return Math.max(0, wanted() - (unavailable == 0 && surge() == 0 ? 1 : unavailable));
  }

  private int surge() {
    return recreates()
        ? 0
        : limits().maxSurgeOr(IntOrString.of(0)).scaled(wanted(), RoundingMode.UP);
  }

  private RollingUpdateDeployment limits() {
    return deployment.spec().strategy().rollingUpdateOrEmpty();
  }
}
