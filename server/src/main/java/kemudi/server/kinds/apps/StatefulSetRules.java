package kemudi.server.kinds.apps;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.apps.StatefulSetSpec;
import kemudi.model.api.apps.StatefulSetUpdateStrategy;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.core.Volume;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.value.NameRule;
import kemudi.model.workload.defaults.VolumeDefaults;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.kinds.pod.spec.WorkloadColumns;
import kemudi.server.kinds.pod.volume.ClaimSpecChecks;
import kemudi.server.kinds.pod.volume.VolumeWarnings;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The StatefulSet kind.
final class StatefulSetRules implements KindRules<StatefulSet> {
  private static final Traits TRAITS = Workloads.traits("sts").named(NameRule.DNS_LABEL);
  private static final List<String> MUTABLE =
      List.of(
          "replicas",
          "ordinals",
          "template",
          "updateStrategy",
          "revisionHistoryLimit",
          "persistentVolumeClaimRetentionPolicy",
          "minReadySeconds");

  @Override
  public ResourceType<StatefulSet> type() {
    return StatefulSet.TYPE;
  }

  /// Its name becomes part of its pods' host names.
  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public StatefulSet withDefaults(StatefulSet set) {
    return set.editSpec(
        spec ->
            spec.withReplicas(spec.replicasOr(1))
                .withRevisionHistoryLimit(spec.revisionHistoryLimitOr(10))
                .withPodManagementPolicy(
                    spec.podManagementPolicy().isEmpty()
                        ? "OrderedReady"
                        : spec.podManagementPolicy())
                .editPersistentVolumeClaimRetentionPolicy(
                    policy ->
                        policy
                            .withWhenDeleted(
                                policy.whenDeleted().isEmpty() ? "Retain" : policy.whenDeleted())
                            .withWhenScaled(
                                policy.whenScaled().isEmpty() ? "Retain" : policy.whenScaled()))
                .editUpdateStrategy(StatefulSetRules::strategyWithDefaults)
                .editEachOfVolumeClaimTemplates(StatefulSetRules::claimWithDefaults)
                .editTemplate(PodTemplates::withDefaults));
  }

  private static StatefulSetUpdateStrategy strategyWithDefaults(
      StatefulSetUpdateStrategy strategy) {
    boolean rolls =
        strategy.type().isEmpty()
            || (strategy.type().equals("RollingUpdate") && strategy.rollingUpdate() != null);
    return rolls
        ? strategy
            .withType("RollingUpdate")
            .editRollingUpdate(rolling -> rolling.withPartition(rolling.partitionOr(0)))
        : strategy;
  }

  private static PersistentVolumeClaim claimWithDefaults(PersistentVolumeClaim claim) {
    return new PersistentVolumeClaim(
            claim.json().with("apiVersion", "v1").with("kind", PersistentVolumeClaim.TYPE.kind()))
        .editSpec(VolumeDefaults::claim)
        .editStatus(status -> status.phase().isEmpty() ? status.withPhase("Pending") : status);
  }

  /// `maxUnavailable` is switched off in 1.34.
  @Override
  public StatefulSet prepareCreate(StatefulSet set, WriteContext context) {
    return set.editSpec(
        spec ->
            spec.editTemplate(PodTemplates.prepare(context))
                .editUpdateStrategy(
                    strategy ->
                        strategy.rollingUpdate() == null
                            ? strategy
                            : strategy.editRollingUpdate(
                                rolling -> rolling.withMaxUnavailable(null))));
  }

  @Override
  public StatefulSet prepareUpdate(StatefulSet set, StatefulSet old, WriteContext context) {
    return prepareCreate(set, context);
  }

  @Override
  public void validate(StatefulSet set, FieldErrors errors) {
    StatefulSetSpec spec = set.spec();
    FieldErrors at = errors.at("spec");
    at.at("podManagementPolicy")
        .require(
            Set.of("OrderedReady", "Parallel").contains(spec.podManagementPolicy()),
            spec.podManagementPolicy(),
            "must be 'OrderedReady' or 'Parallel'");
    strategy(spec.updateStrategy(), at.at("updateStrategy"));
    var retention = spec.persistentVolumeClaimRetentionPolicyOrEmpty();
    at.at("persistentVolumeClaimRetentionPolicy", "whenDeleted")
        .requireOneOf(retention.whenDeleted(), "Retain", "Delete");
    at.at("persistentVolumeClaimRetentionPolicy", "whenScaled")
        .requireOneOf(retention.whenScaled(), "Retain", "Delete");

    at.at("replicas").requireNonNegative(spec.replicas());
    at.at("minReadySeconds").requireNonNegative(spec.minReadySeconds());
    at.at("ordinals", "start").requireNonNegative(spec.ordinalsOrEmpty().start());

    Workloads.selectedTemplate(spec.selector(), asPodsWillBe(spec), "StatefulSet", at);
  }

  /// These fields cannot change, so an update need not hear of them.
  @Override
  public void validateCreate(StatefulSet set, FieldErrors errors) {
    errors
        .at("spec", "volumeClaimTemplates")
        .each(
            set.spec().volumeClaimTemplates(),
            (claim, at) -> ClaimSpecChecks.validate(claim.spec(), at.at("spec")));
    if (!set.spec().serviceName().isEmpty()) {
      errors.at("spec", "serviceName").requireName(set.spec().serviceName(), NameRule.DNS_LABEL);
    }
  }

  /// The controller gives each pod a volume for each claim, and a host name of its own.
  private static PodTemplateSpec asPodsWillBe(StatefulSetSpec spec) {
    List<String> claims =
        spec.volumeClaimTemplates().stream().map(PersistentVolumeClaim::name).distinct().toList();
    Stream<Volume> claimed =
        claims.stream()
            .map(
                name ->
                    Volume.EMPTY
                        .withName(name)
                        .editPersistentVolumeClaim(source -> source.withClaimName(name)));
    Stream<Volume> others =
        spec.template().spec().volumes().stream().filter(volume -> !claims.contains(volume.name()));
    List<Volume> volumes = Stream.concat(claimed, others).toList();
    return spec.template()
        .editSpec(pod -> pod.withVolumes(volumes).withHostname("").withSubdomain(""));
  }

  private static void strategy(StatefulSetUpdateStrategy strategy, FieldErrors errors) {
    switch (strategy.type()) {
      case "OnDelete" ->
          errors
              .at("rollingUpdate")
              .require(
                  strategy.rollingUpdate() == null,
                  strategy.rollingUpdate(),
                  "only allowed for updateStrategy 'RollingUpdate'");
      case "RollingUpdate" ->
          errors
              .at("rollingUpdate", "partition")
              .requireNonNegative(strategy.rollingUpdateOrEmpty().partition());
      default -> errors.invalid(strategy, "must be 'RollingUpdate' or 'OnDelete'");
    }
  }

  @Override
  public void validateUpdate(StatefulSet set, StatefulSet old, FieldErrors errors) {
    if (!frozen(set).equals(frozen(old))) {
      errors
          .at("spec")
          .forbidden(
              "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
    }
  }

  private static JsonObject frozen(StatefulSet set) {
    return set.spec().json().map((field, value) -> MUTABLE.contains(field) ? null : value);
  }

  @Override
  public List<String> warnings(StatefulSet set) {
    List<String> warnings =
        new ArrayList<>(PodTemplates.warnings(set.spec().template(), "spec.template"));
    List<PersistentVolumeClaim> claims = set.spec().volumeClaimTemplates();
    for (int i = 0; i < claims.size(); i++) {
      VolumeWarnings.claim(
          claims.get(i).spec(), "spec.volumeClaimTemplates[" + i + "].spec", warnings::add);
    }
    if (set.spec().revisionHistoryLimitOr(0) < 0) {
      warnings.add(
          "spec.revisionHistoryLimit: a negative value retains all historical revisions; a value >= 0 is recommended");
    }
    return warnings;
  }

  @Override
  public List<Subresource<StatefulSet>> subresources() {
    return List.of(
        new Subresource.Scaling<>(
            set ->
                Workloads.scale(
                    set.spec().replicasOr(0),
                    set.status().replicas(),
                    Selector.of(set.spec().selector())),
            (set, replicas) -> set.editSpec(spec -> spec.withReplicas(replicas))),
        Subresource.<StatefulSet>status(
            (set, old, errors) -> {
              Counts.ofReplicas(
                  set.status(),
                  errors.at("status"),
                  "readyReplicas",
                  "currentReplicas",
                  "updatedReplicas");
              Counts.collisions(
                  set.status().collisionCount(),
                  old.status().collisionCount(),
                  errors.at("status"));
            }));
  }

  @Override
  public List<Column<StatefulSet>> columns() {
    return WorkloadColumns.<StatefulSet>of(
        List.of(
            Column.text(
                "Ready", set -> set.status().readyReplicas() + "/" + set.spec().replicasOr(0))),
        set -> set.spec().template());
  }
}
