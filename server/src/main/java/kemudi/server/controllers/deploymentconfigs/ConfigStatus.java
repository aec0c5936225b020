package kemudi.server.controllers.deploymentconfigs;

import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import kemudi.model.api.core.ReplicationControllerStatus;
import kemudi.model.api.meta.Condition;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentStrategy;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.StatusConditions;
import kemudi.server.kinds.deploymentconfigs.Triggers;
import kemudi.server.kinds.deploymentconfigs.Version;

/// Computes a DeploymentConfig's status. `oc rollout status` goes by the reason of `Progressing`.
final class ConfigStatus {
  private static final String PROGRESSING = "Progressing";

  private ConfigStatus() {}

  static DeploymentConfig of(DeploymentConfig config, List<Version> versions, Instant now) {
    Optional<Version> latest =
        versions.stream()
            .filter(version -> version.number() == config.status().latestVersion())
            .findFirst();
    int available = sum(versions, ReplicationControllerStatus::availableReplicas);
    DeploymentConfig counted =
        config.editStatus(
            status ->
                status
                    .withObservedGeneration(config.metadata().generation())
                    .withReplicas(sum(versions, ReplicationControllerStatus::replicas))
                    .withReadyReplicas(sum(versions, ReplicationControllerStatus::readyReplicas))
                    .withUpdatedReplicas(
                        sum(latest.stream().toList(), ReplicationControllerStatus::replicas))
                    .withAvailableReplicas(available)
                    .withUnavailableReplicas(
                        Math.max(
                            0, versions.stream().mapToInt(Version::replicas).sum() - available)));
    DeploymentStrategy strategy = config.spec().strategy();
    int mayLack =
        strategy.type().equals("Rolling")
            ? strategy
                .rollingParamsOrEmpty()
                .maxUnavailableOr(IntOrString.of(0))
                .scaled(config.spec().replicas(), RoundingMode.DOWN)
            : 0;
    boolean enough = available > 0 && available >= config.spec().replicas() - mayLack;
    DeploymentConfig judged =
        StatusConditions.set(
            counted,
            StatusConditions.of(
                "Available",
                enough ? "True" : "False",
                enough ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable",
                "Deployment config "
                    + (enough ? "has" : "does not have")
                    + " minimum availability."),
            now);
    return StatusConditions.set(
        judged, latest.map(ConfigStatus::progress).orElseGet(() -> waiting(config)), now);
  }

  private static int sum(List<Version> versions, ToIntFunction<ReplicationControllerStatus> count) {
    return versions.stream().map(version -> version.controller().status()).mapToInt(count).sum();
  }

  private static Condition waiting(DeploymentConfig config) {
    List<String> awaited = Triggers.awaited(config);
    return awaited.isEmpty()
        ? StatusConditions.of(
            PROGRESSING,
            "Unknown",
            "NotStarted",
            "no rollout has begun: `oc rollout latest` begins one")
        : StatusConditions.of(
            PROGRESSING,
            "Unknown",
            "WaitingForImage",
            "waiting for an image in " + String.join(" and ", awaited));
  }

  private static Condition progress(Version latest) {
    String subject = "replication controller \"" + latest.name() + "\"";
    return switch (latest.phase()) {
      case NEW, RUNNING ->
          StatusConditions.of(
              PROGRESSING, "True", "ReplicationControllerUpdated", subject + " is progressing");
      case COMPLETE ->
          StatusConditions.of(
              PROGRESSING,
              "True",
              "NewReplicationControllerAvailable",
              subject + " successfully rolled out");
      case FAILED ->
          latest.isCancelled()
              ? StatusConditions.of(
                  PROGRESSING,
                  "False",
                  "RolloutCancelled",
                  "rollout of " + subject + " was cancelled")
              : StatusConditions.of(
                  PROGRESSING,
                  "False",
                  "ProgressDeadlineExceeded",
                  subject + " has failed progressing: " + latest.reason());
    };
  }
}
