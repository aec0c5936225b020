package kemudi.server.controllers.stateful;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.apps.RollingUpdateStatefulSetStrategy;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.apps.StatefulSetStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Next;
import kemudi.model.workload.PodFacts;
import kemudi.server.controllers.ownership.Readiness;
import org.jspecify.annotations.Nullable;

/// Decides one pass over a StatefulSet.
final class StatefulPlanner {
  private static final int MOST_PER_PASS = 500;

  record Plan(StatefulSetStatus status, List<Pod> delete, List<Pod> create, Next next) {}

  private final StatefulSet set;
  private final ControllerRevision current;
  private final ControllerRevision update;
  private final Readiness readiness;
  private final NavigableMap<Integer, Pod> wanted = new TreeMap<>();
  private final NavigableMap<Integer, Pod> condemned = new TreeMap<>();
  private final List<Pod> delete = new ArrayList<>();
  private final List<Pod> create = new ArrayList<>();

  private StatefulPlanner(
      StatefulSet set, ControllerRevision current, ControllerRevision update, Instant now) {
    this.set = set;
    this.current = current;
    this.update = update;
    readiness = new Readiness(set.spec().minReadySeconds(), now);
  }

  /// `current` is the revision that was last rolled out in full, and `update` the latest.
  static Plan plan(
      StatefulSet set,
      ControllerRevision current,
      ControllerRevision update,
      List<Pod> pods,
      Instant now) {
    return new StatefulPlanner(set, current, update, now).plan(pods);
  }

  private Plan plan(List<Pod> pods) {
    for (Pod pod : pods) {
      int ordinal = Members.ordinal(set, pod);
      (Members.isWanted(set, ordinal) ? wanted : condemned).put(ordinal, pod);
    }
    boolean ordered = !set.spec().podManagementPolicy().equals("Parallel");
    if (fill(ordered) && shrink(ordered) && rolls()) {
      roll();
    }
    return new Plan(status(pods), delete, create, readiness.next(pods));
  }

  /// Goes up the ordinals, and returns whether nothing holds up the rest of the pass.
  private boolean fill(boolean ordered) {
    for (int place = 0;
        place < set.spec().replicasOr(1) && create.size() < MOST_PER_PASS;
        place++) {
      int ordinal = Members.first(set) + place;
      Pod pod = wanted.get(ordinal);
      if (pod == null) {
        create.add(Members.pod(set, ordinal, rolls() && place < heldBack() ? current : update));
      } else if (PodFacts.isFinished(pod) && !pod.isDeleting()) {
        delete.add(pod);
      }
      if (ordered && !isHealthy(pod)) {
        return false;
      }
    }
    return true;
  }

  /// How many of the lowest ordinals come back with the current revision.
  private int heldBack() {
    RollingUpdateStatefulSetStrategy rolling = set.spec().updateStrategy().rollingUpdate();
    return rolling == null ? set.status().currentReplicas() : rolling.partitionOr(0);
  }

  /// In order, the highest goes first. If it is unhealthy it waits for any unhealthy one below it.
  private boolean shrink(boolean ordered) {
    if (!ordered) {
      condemned.descendingMap().values().stream()
          .filter(pod -> !pod.isDeleting())
          .forEach(delete::add);
    } else if (!condemned.isEmpty()) {
      Pod last = condemned.lastEntry().getValue();
      if (!last.isDeleting()
          && (isHealthy(last)
              || condemned.headMap(condemned.lastKey()).values().stream()
                  .allMatch(this::isHealthy))) {
        delete.add(last);
      }
      return false;
    }
    return true;
  }

  /// Replaces the highest outdated pod, once all above it are healthy.
  private void roll() {
    int partition = set.spec().updateStrategy().rollingUpdateOrEmpty().partitionOr(0);
    for (int place = set.spec().replicasOr(1) - 1; place >= partition; place--) {
      Pod pod = wanted.get(Members.first(set) + place);
      if (pod != null && PodFacts.isActive(pod) && !Members.revision(pod).equals(update.name())) {
        delete.add(pod);
        return;
      } else if (!isHealthy(pod)) {
        return;
      }
    }
  }

  private boolean rolls() {
    return set.spec().updateStrategy().type().equals("RollingUpdate");
  }

  private boolean isHealthy(@Nullable Pod pod) {
    return pod != null && PodFacts.isActive(pod) && readiness.isAvailable(pod);
  }

  private StatefulSetStatus status(List<Pod> pods) {
    int replicas = set.spec().replicasOr(1);
    int ready = (int) pods.stream().filter(PodFacts::isReady).count();
    boolean rolledOut =
        rolls() && pods.size() == replicas && ready == replicas && count(pods, update) == replicas;
    ControllerRevision settled = rolledOut ? update : current;
    return set.status()
        .withObservedGeneration(set.metadata().generation())
        .withCollisionCount(set.status().collisionCountOr(0))
        .withReplicas(pods.size())
        .withReadyReplicas(ready)
        .withAvailableReplicas((int) pods.stream().filter(readiness::isAvailable).count())
        .withCurrentRevision(settled.name())
        .withCurrentReplicas(count(pods, settled))
        .withUpdateRevision(update.name())
        .withUpdatedReplicas(count(pods, update));
  }

  /// Leaves out what this pass deletes: a pod may be gone before the next, and [#heldBack] would
  /// then bring it back with the revision that it was deleted for.
  private int count(List<Pod> pods, ControllerRevision revision) {
    return (int)
        pods.stream()
            .filter(pod -> !pod.isDeleting() && !delete.contains(pod))
            .filter(pod -> Members.revision(pod).equals(revision.name()))
            .count();
  }
}
