package kemudi.server.controllers.deployments;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.DeploymentCondition;
import kemudi.model.api.apps.DeploymentStatus;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.workload.StatusConditions;

/// Works out a Deployment's status from its ReplicaSets and from the status that it had.
final class RolloutStatus {
  private static final String PROGRESSING = "Progressing";
  private static final String FAILURE = "ReplicaFailure";
  private static final String DONE = "NewReplicaSetAvailable";
  private static final String TIMED_OUT = "ProgressDeadlineExceeded";
  private static final String PAUSED = "DeploymentPaused";

  private final Rollout rollout;
  private final Instant now;
  private final List<DeploymentCondition> conditions;

  RolloutStatus(Rollout rollout, Instant now) {
    this.rollout = rollout;
    this.now = now;
    this.conditions = new ArrayList<>(rollout.deployment().status().conditions());
  }

  /// Whether exactly the wanted pods exist, all of the present template and all available.
  static boolean isComplete(Rollout rollout) {
    int wanted = rollout.wanted();
    return rollout.sum(set -> set.status().replicas()) == wanted
        && rollout
            .current()
            .filter(
                set ->
                    set.status().replicas() == wanted && set.status().availableReplicas() == wanted)
            .isPresent();
  }

  /// When to look again whether the rollout has stalled.
  static Optional<Instant> deadline(Deployment deployment) {
    int allowed = deployment.spec().progressDeadlineSecondsOr(Integer.MAX_VALUE);
    return deployment.status().conditions().stream()
        .filter(
            _ ->
                allowed != Integer.MAX_VALUE
                    && !deployment.spec().paused()
                    && !deployment.isDeleting())
        .filter(
            condition ->
                condition.type().equals(PROGRESSING)
                    && !List.of(DONE, TIMED_OUT).contains(condition.reason()))
        .findFirst()
        // The stored time has lost its fraction of a second, which the extra one makes up for.
        .map(condition -> condition.lastUpdateTimeOr(Instant.EPOCH).plusSeconds(allowed + 1L));
  }

  RolloutStatus created(ReplicaSet set) {
    renew(
        PROGRESSING,
        "True",
        "NewReplicaSetCreated",
        "Created new replica set \"" + set.name() + "\"");
    return this;
  }

  RolloutStatus couldNotCreate(String message) {
    set(PROGRESSING, "False", "ReplicaSetCreateError", message);
    return this;
  }

  /// The Deployment as it should be written to `/status`.
  Deployment deployment() {
    Deployment before = rollout.deployment();
    int available = rollout.sum(set -> set.status().availableReplicas());
    DeploymentStatus counts =
        before
            .status()
            .withObservedGeneration(before.metadata().generation())
            .withReplicas(rollout.sum(set -> set.status().replicas()))
            .withUpdatedReplicas(rollout.current().map(set -> set.status().replicas()).orElse(0))
            .withReadyReplicas(rollout.sum(set -> set.status().readyReplicas()))
            .withAvailableReplicas(available)
            .withUnavailableReplicas(Math.max(0, rollout.sum(Rollout::size) - available));
    if (available >= rollout.fewestAvailable()) {
      set("Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability.");
    } else {
      set(
          "Available",
          "False",
          "MinimumReplicasUnavailable",
          "Deployment does not have minimum availability.");
    }
    if (before.spec().progressDeadlineSecondsOr(Integer.MAX_VALUE) == Integer.MAX_VALUE) {
      remove(PROGRESSING);
    } else if (!before.isDeleting()) {
      notePause();
      if (!before.spec().paused()) {
        noteProgress(counts);
      }
    }
    rollout.all().reversed().stream()
        .flatMap(set -> StatusConditions.find(set, FAILURE).stream())
        .findFirst()
        .ifPresentOrElse(
            failure -> set(FAILURE, failure.status(), failure.reason(), failure.message()),
            () -> remove(FAILURE));
    Deployment after = before.withStatus(counts.withConditions(conditions));
    return rollout
        .current()
        .filter(set -> Revisions.of(set) > 0)
        .map(
            set ->
                after.editMetadata(
                    metadata ->
                        metadata.putInAnnotations(
                            Revisions.REVISION, Long.toString(Revisions.of(set)))))
        .orElse(after);
  }

  /// Time spent paused does not count against the deadline, because resuming restarts it.
  private void notePause() {
    boolean paused = rollout.deployment().spec().paused();
    if (paused && !progress().equals(TIMED_OUT)) {
      set(PROGRESSING, "Unknown", PAUSED, "Deployment is paused");
    } else if (!paused && progress().equals(PAUSED)) {
      set(PROGRESSING, "Unknown", "DeploymentResumed", "Deployment is resumed");
    }
  }

  private void noteProgress(DeploymentStatus counts) {
    if (progress().isEmpty()) {
      rollout
          .current()
          .ifPresent(
              set ->
                  set(
                      PROGRESSING,
                      "True",
                      "FoundNewReplicaSet",
                      "Found new replica set \"" + set.name() + "\""));
    }
    if (progress().equals(DONE) && counts.replicas() == counts.updatedReplicas()) {
      return; // Scaling, or losing a pod, is not a new rollout.
    }
    String subject =
        rollout
            .current()
            .map(set -> "ReplicaSet \"" + set.name() + "\"")
            .orElse("Deployment \"" + rollout.deployment().name() + "\"");
    if (isComplete(rollout)) {
      set(PROGRESSING, "True", DONE, subject + " has successfully progressed.");
    } else if (hasAdvanced(rollout.deployment().status(), counts)) {
      renew(PROGRESSING, "True", "ReplicaSetUpdated", subject + " is progressing.");
    } else if (deadline(rollout.deployment().withStatus(counts.withConditions(conditions)))
        .filter(due -> !now.isBefore(due))
        .isPresent()) {
      set(PROGRESSING, "False", TIMED_OUT, subject + " has timed out progressing.");
    }
  }

  private static boolean hasAdvanced(DeploymentStatus before, DeploymentStatus after) {
    return after.updatedReplicas() > before.updatedReplicas()
        || after.replicas() - after.updatedReplicas() < before.replicas() - before.updatedReplicas()
        || after.readyReplicas() > before.readyReplicas()
        || after.availableReplicas() > before.availableReplicas();
  }

  private String progress() {
    return find(PROGRESSING).reason();
  }

  private DeploymentCondition find(String type) {
    return conditions.stream()
        .filter(condition -> condition.type().equals(type))
        .findFirst()
        .orElse(DeploymentCondition.EMPTY);
  }

  private void set(String type, String status, String reason, String message) {
    if (!find(type).status().equals(status) || !find(type).reason().equals(reason)) {
      renew(type, status, reason, message);
    }
  }

  /// Sets a condition and its update time, from which the deadline counts.
  private void renew(String type, String status, String reason, String message) {
    DeploymentCondition present = find(type);
    remove(type);
    conditions.add(
        DeploymentCondition.EMPTY
            .withType(type)
            .withStatus(status)
            .withReason(reason)
            .withMessage(message)
            .withLastUpdateTime(now)
            .withLastTransitionTime(
                present.status().equals(status) ? present.lastTransitionTimeOr(now) : now));
  }

  private void remove(String type) {
    conditions.removeIf(condition -> condition.type().equals(type));
  }
}
