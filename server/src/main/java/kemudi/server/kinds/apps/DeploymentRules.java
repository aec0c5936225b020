package kemudi.server.kinds.apps;

import java.util.List;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.DeploymentSpec;
import kemudi.model.api.apps.DeploymentStrategy;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.value.IntOrString;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.kinds.pod.spec.WorkloadColumns;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The Deployment kind.
final class DeploymentRules implements KindRules<Deployment> {
  private static final Traits TRAITS = Workloads.traits("deploy");
  private static final IntOrString QUARTER = IntOrString.of("25%");

  @Override
  public ResourceType<Deployment> type() {
    return Deployment.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Deployment withDefaults(Deployment deployment) {
    return deployment.editSpec(
        spec ->
            spec.withReplicas(spec.replicasOr(1))
                .withRevisionHistoryLimit(spec.revisionHistoryLimitOr(10))
                .withProgressDeadlineSeconds(spec.progressDeadlineSecondsOr(600))
                .editStrategy(DeploymentRules::withDefaults)
                .editTemplate(PodTemplates::withDefaults));
  }

  private static DeploymentStrategy withDefaults(DeploymentStrategy strategy) {
    if (!strategy.type().isEmpty() && !strategy.type().equals("RollingUpdate")) {
      return strategy;
    }
    return strategy
        .withType("RollingUpdate")
        .editRollingUpdate(
            limits ->
                limits
                    .withMaxSurge(limits.maxSurgeOr(QUARTER))
                    .withMaxUnavailable(limits.maxUnavailableOr(QUARTER)));
  }

  @Override
  public Deployment prepareCreate(Deployment deployment, WriteContext context) {
    return deployment.editSpec(spec -> spec.editTemplate(PodTemplates.prepare(context)));
  }

  @Override
  public Deployment prepareUpdate(Deployment deployment, Deployment old, WriteContext context) {
    return prepareCreate(deployment, context);
  }

  @Override
  public void validate(Deployment deployment, FieldErrors errors) {
    DeploymentSpec spec = deployment.spec();
    FieldErrors at = errors.at("spec");
    at.at("replicas").requireNonNegative(spec.replicas());
    Workloads.selectedTemplate(spec.selector(), spec.template(), "ReplicaSet", at);
    strategy(spec.strategy(), at.at("strategy"));
    at.at("minReadySeconds").requireNonNegative(spec.minReadySeconds());
    at.at("revisionHistoryLimit").requireNonNegative(spec.revisionHistoryLimit());
    int deadline = spec.progressDeadlineSecondsOr(0);
    at.at("progressDeadlineSeconds").requireNonNegative(deadline);
    at.at("progressDeadlineSeconds")
        .require(
            deadline > spec.minReadySeconds(), deadline, "must be greater than minReadySeconds");
  }

  private static void strategy(DeploymentStrategy strategy, FieldErrors errors) {
    switch (strategy.type()) {
      case "Recreate" -> {
        if (strategy.rollingUpdate() != null) {
          errors
              .at("rollingUpdate")
              .forbidden("may not be specified when strategy `type` is 'Recreate'");
        }
      }
      case "RollingUpdate" -> {
        IntOrString unavailable = strategy.rollingUpdateOrEmpty().maxUnavailableOr(QUARTER);
        IntOrString surge = strategy.rollingUpdateOrEmpty().maxSurgeOr(QUARTER);
        FieldErrors at = errors.at("rollingUpdate", "maxUnavailable");
        Counts.numberOrPercent(unavailable, at);
        Counts.numberOrPercent(surge, errors.at("rollingUpdate", "maxSurge"));
        at.require(
            !Counts.isZero(unavailable) || !Counts.isZero(surge),
            unavailable,
            "may not be 0 when `maxSurge` is 0");
        Counts.atMostAll(unavailable, at);
      }
      default -> errors.notSupported(strategy, List.of("Recreate", "RollingUpdate"));
    }
  }

  @Override
  public void validateUpdate(Deployment deployment, Deployment old, FieldErrors errors) {
    errors
        .at("spec", "selector")
        .requireUnchanged(deployment.spec().selector(), old.spec().selector());
  }

  /// Annotations count, because the controller copies them to the ReplicaSet.
  @Override
  public boolean isNewGeneration(Deployment deployment, Deployment old) {
    return !deployment.spec().equals(old.spec())
        || !deployment.annotations().equals(old.annotations());
  }

  @Override
  public List<String> warnings(Deployment deployment) {
    return PodTemplates.warnings(deployment.spec().template(), "spec.template");
  }

  @Override
  public List<Subresource<Deployment>> subresources() {
    return List.of(
        new Subresource.Scaling<>(
            each ->
                Workloads.scale(
                    each.spec().replicasOr(0),
                    each.status().replicas(),
                    Selector.of(each.spec().selector())),
            (each, replicas) -> each.editSpec(spec -> spec.withReplicas(replicas))),
        Subresource.status(DeploymentRules::validateStatus)
            .merging(
                (sent, old, _) ->
                    sent.editMetadata(metadata -> metadata.withLabels(old.labels()))
                        .editStatus(status -> status.withTerminatingReplicas(null))));
  }

  private static void validateStatus(Deployment deployment, Deployment old, FieldErrors errors) {
    Counts.ofReplicas(deployment.status(), errors.at("status"), "updatedReplicas", "readyReplicas");
    Counts.collisions(
        deployment.status().collisionCount(), old.status().collisionCount(), errors.at("status"));
  }

  @Override
  public List<Column<Deployment>> columns() {
    return WorkloadColumns.<Deployment>of(
        List.of(
            Column.text(
                "Ready", each -> each.status().readyReplicas() + "/" + each.spec().replicasOr(0)),
            Column.<Deployment>number("Up-to-date", each -> each.status().updatedReplicas())
                .declaredAs("string"),
            Column.<Deployment>number("Available", each -> each.status().availableReplicas())
                .declaredAs("string")),
        each -> each.spec().template(),
        each -> Selector.of(each.spec().selector()));
  }
}
