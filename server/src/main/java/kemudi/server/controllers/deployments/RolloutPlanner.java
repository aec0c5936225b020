package kemudi.server.controllers.deployments;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import kemudi.model.api.apps.DeploymentSpec;
import kemudi.model.api.apps.ReplicaSet;

/// Decides a Deployment's next move. Each move changes a ReplicaSet, and so brings the next pass.
final class RolloutPlanner {
  /// One write to a ReplicaSet.
  sealed interface Step {}

  record Create(ReplicaSet set) implements Step {}

  record Update(ReplicaSet before, ReplicaSet after) implements Step {}

  record Prune(ReplicaSet set) implements Step {}

  private RolloutPlanner() {}

  /// Plans for a rollout. `hasLivePods` says whether any pod of a ReplicaSet may still be running,
  /// even one that is being deleted.
  static List<Step> plan(Rollout rollout, Predicate<ReplicaSet> hasLivePods) {
    if (rollout.deployment().isDeleting()) {
      return List.of();
    }
    Optional<Step> relabel =
        rollout
            .current()
            .filter(set -> !Revisions.asLatest(rollout, set).equals(set))
            .map(set -> new Update(set, Revisions.asLatest(rollout, set)));
    if (relabel.isPresent()) {
      return List.of(relabel.get());
    }
    List<Step> steps;
    if (rollout.deployment().spec().paused() || isBeingScaled(rollout)) {
      steps = new ArrayList<>();
      ProportionalScaling.sizes(rollout)
          .forEach((set, size) -> steps.addAll(resize(rollout, set, size)));
    } else {
      steps = rollout.recreates() ? recreate(rollout, hasLivePods) : roll(rollout);
    }
    return steps.isEmpty() ? prune(rollout) : steps;
  }

  private static boolean isBeingScaled(Rollout rollout) {
    return rollout.active().stream()
        .anyMatch(
            set ->
                Revisions.number(set, Revisions.DESIRED).orElse(rollout.wanted())
                    != rollout.wanted());
  }

  private static List<Step> recreate(Rollout rollout, Predicate<ReplicaSet> hasLivePods) {
    if (rollout.old().stream().anyMatch(set -> !Rollout.isEmpty(set) || hasLivePods.test(set))) {
      return rollout.old().stream()
          .filter(set -> Rollout.size(set) > 0)
          .flatMap(set -> resize(rollout, set, 0).stream())
          .toList();
    }
    return sizeCurrent(rollout, rollout.wanted());
  }

  private static List<Step> roll(Rollout rollout) {
    int size = rollout.current().map(Rollout::size).orElse(0);
    int room = Math.max(0, rollout.mostPods() - rollout.sum(Rollout::size));
    List<Step> growth = sizeCurrent(rollout, Math.min(rollout.wanted(), size + room));
    return growth.isEmpty() ? shrinkOld(rollout) : growth;
  }

  private static List<Step> sizeCurrent(Rollout rollout, int size) {
    return rollout
        .current()
        .map(set -> Rollout.size(set) == size ? List.<Step>of() : resize(rollout, set, size))
        .orElseGet(() -> List.of(new Create(Revisions.next(rollout, size))));
  }

  /// Old pods that are not available go first, since that costs nothing, though no more of them
  /// than the new revision has proved that it can replace. Then go available ones that are spare.
  private static List<Step> shrinkOld(Rollout rollout) {
    int unproven = rollout.current().map(set -> Rollout.size(set) - Rollout.staying(set)).orElse(0);
    int removable = rollout.sum(Rollout::size) - rollout.fewestAvailable() - unproven;
    if (removable <= 0) {
      return List.of();
    }
    int spare = Math.max(0, rollout.sum(Rollout::staying) - rollout.fewestAvailable());
    List<Step> steps = new ArrayList<>();
    for (ReplicaSet set : rollout.old()) {
      int broken = Math.min(removable, Rollout.size(set) - Rollout.staying(set));
      int working = Math.min(spare, Rollout.size(set) - broken);
      removable -= broken;
      spare -= working;
      if (broken + working > 0) {
        steps.addAll(resize(rollout, set, Rollout.size(set) - broken - working));
      }
    }
    return steps;
  }

  private static List<Step> prune(Rollout rollout) {
    DeploymentSpec spec = rollout.deployment().spec();
    if (!spec.paused() && !RolloutStatus.isComplete(rollout)) {
      return List.of();
    }
    List<ReplicaSet> history =
        rollout.old().stream()
            .filter(set -> !set.isDeleting())
            .sorted(Comparator.comparingLong(Revisions::of))
            .toList();
    return history.stream()
        .limit(Math.max(0, history.size() - spec.revisionHistoryLimitOr(Integer.MAX_VALUE)))
        .filter(Rollout::isEmpty)
        .<Step>map(Prune::new)
        .toList();
  }

  private static List<Step> resize(Rollout rollout, ReplicaSet set, int size) {
    ReplicaSet resized = Revisions.resized(rollout, set, size);
    return resized.equals(set) ? List.of() : List.of(new Update(set, resized));
  }
}
