package kemudi.server.controllers.replicas;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.apps.ReplicaSetSpec;
import kemudi.model.api.apps.ReplicaSetStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.meta.Condition;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// The pods and the status that a ReplicaSet calls for. A ReplicationController is read through the
/// same views, since every field used here is the same in both.
final class Replicas {
  private static final String FAILURE = "ReplicaFailure";

  private Replicas() {}

  static int wanted(Resource<?> owner) {
    return spec(owner).replicasOr(1);
  }

  static Pod newPod(Resource<?> owner) {
    PodTemplateSpec template = spec(owner).template();
    return Pod.EMPTY
        .withMetadata(
            ObjectMeta.EMPTY
                .withNamespace(owner.namespace())
                .withGenerateName(owner.name() + "-")
                .withLabels(template.metadata().labels())
                .withAnnotations(template.metadata().annotations())
                .withFinalizers(template.metadata().finalizers())
                .addToOwnerReferences(owner.asController()))
        .withSpec(template.spec());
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
                (int) waits(owner, active, now).filter(wait -> !wait.isPositive()).count());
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

  /// When the next ready pod will have been so for `minReadySeconds`, which no event announces.
  static Optional<Duration> untilNextAvailable(Resource<?> owner, List<Pod> active, Instant now) {
    return waits(owner, active, now).filter(Duration::isPositive).min(Comparator.naturalOrder());
  }

  /// For each ready pod, how long until it is available. With no minimum, a node whose clock is
  /// ahead delays nothing.
  private static Stream<Duration> waits(Resource<?> owner, List<Pod> active, Instant now) {
    int minimum = spec(owner).minReadySeconds();
    return active.stream()
        .flatMap(pod -> PodFacts.readySince(pod).stream())
        .map(
            since ->
                minimum == 0 ? Duration.ZERO : Duration.between(now, since.plusSeconds(minimum)));
  }

  private static ReplicaSetSpec spec(Resource<?> owner) {
    return new ReplicaSetSpec(owner.json().object("spec"));
  }
}
