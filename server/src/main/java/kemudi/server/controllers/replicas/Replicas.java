package kemudi.server.controllers.replicas;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.apps.ReplicaSetSpec;
import kemudi.model.api.apps.ReplicaSetStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.ownership.Readiness;
import kemudi.server.controllers.ownership.Templates;

/// The pods and the status that a ReplicaSet calls for. A ReplicationController is read through the
/// same views, since every field used here is the same in both.
final class Replicas {
  private static final String FAILURE = "ReplicaFailure";

  private Replicas() {}

  static int wanted(Resource<?> owner) {
    return spec(owner).replicasOr(1);
  }

  static Pod newPod(Resource<?> owner) {
    return Templates.pod(owner, spec(owner).template());
  }

  static Condition failure(String reason, String message) {
    return StatusConditions.of(FAILURE, "True", reason, message);
  }

  static <T extends Resource<T>> T withStatus(
      T owner, List<Pod> active, Optional<Condition> failure, Instant now) {
    Selector fullLabels = Selector.of(spec(owner).template().metadata().labels());
    ReplicaSetStatus status =
        new ReplicaSetStatus(owner.json().object("status"))
            .withObservedGeneration(owner.metadata().generation())
            .withReplicas(active.size())
            .withFullyLabeledReplicas(
                (int) active.stream().filter(pod -> fullLabels.matches(pod.labels())).count())
            .withReadyReplicas((int) active.stream().filter(PodFacts::isReady).count())
            .withAvailableReplicas(
                (int) active.stream().filter(readiness(owner, now)::isAvailable).count());
    T counted = owner.resourceType().view(owner.json().with("status", status.json()));
    if (failure.isEmpty()) {
      return StatusConditions.remove(counted, FAILURE);
    }
    // Each refusal names another generated pod. Writing each would wake this controller again,
    // and so defeat its back-off.
    boolean told =
        StatusConditions.find(owner, FAILURE)
            .filter(said -> said.reason().equals(failure.get().reason()))
            .isPresent();
    return told ? counted : StatusConditions.set(counted, failure.get(), now);
  }

  static Readiness readiness(Resource<?> owner, Instant now) {
    return new Readiness(spec(owner).minReadySeconds(), now);
  }

  private static ReplicaSetSpec spec(Resource<?> owner) {
    return new ReplicaSetSpec(owner.json().object("spec"));
  }
}
