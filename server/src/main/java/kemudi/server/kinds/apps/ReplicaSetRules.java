package kemudi.server.kinds.apps;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.apps.ReplicaSetSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.kinds.pod.spec.WorkloadColumns;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The ReplicaSet kind.
final class ReplicaSetRules implements KindRules<ReplicaSet> {
  private static final Traits TRAITS = Workloads.traits("rs");

  @Override
  public ResourceType<ReplicaSet> type() {
    return ReplicaSet.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public ReplicaSet withDefaults(ReplicaSet set) {
    return set.editSpec(
        spec -> spec.withReplicas(spec.replicasOr(1)).editTemplate(PodTemplates::withDefaults));
  }

  @Override
  public ReplicaSet prepareCreate(ReplicaSet set, WriteContext context) {
    return set.editSpec(spec -> spec.editTemplate(PodTemplates.prepare(context)));
  }

  @Override
  public ReplicaSet prepareUpdate(ReplicaSet set, ReplicaSet old, WriteContext context) {
    return prepareCreate(set, context);
  }

  @Override
  public void validate(ReplicaSet set, FieldErrors errors) {
    ReplicaSetSpec spec = set.spec();
    errors.at("spec", "replicas").requireNonNegative(spec.replicas());
    errors.at("spec", "minReadySeconds").requireNonNegative(spec.minReadySeconds());
    Workloads.selectedTemplate(spec.selector(), spec.template(), "ReplicaSet", errors.at("spec"));
  }

  @Override
  public void validateUpdate(ReplicaSet set, ReplicaSet old, FieldErrors errors) {
    errors.at("spec", "selector").requireUnchanged(set.spec().selector(), old.spec().selector());
  }

  @Override
  public List<String> warnings(ReplicaSet set) {
    return PodTemplates.warnings(set.spec().template(), "spec.template");
  }

  @Override
  public List<Subresource<ReplicaSet>> subresources() {
    return List.of(
        new Subresource.Scaling<>(
            set ->
                Workloads.scale(
                    set.spec().replicasOr(0),
                    set.status().replicas(),
                    Selector.of(set.spec().selector())),
            (set, replicas) -> set.editSpec(spec -> spec.withReplicas(replicas))),
        Subresource.<ReplicaSet>status(
                (set, _, errors) ->
                    Counts.ofReplicas(
                        set.status(), errors.at("status"), "fullyLabeledReplicas", "readyReplicas"))
            .merging(
                (sent, _, _) -> sent.editStatus(status -> status.withTerminatingReplicas(null))));
  }

  @Override
  public List<Column<ReplicaSet>> columns() {
    return WorkloadColumns.<ReplicaSet>of(
        List.of(
            Column.number("Desired", set -> set.spec().replicasOr(0)),
            Column.number("Current", set -> set.status().replicas()),
            Column.number("Ready", set -> set.status().readyReplicas())),
        set -> set.spec().template(),
        set -> Selector.of(set.spec().selector()));
  }

  @Override
  public Map<String, Function<ReplicaSet, String>> selectableFields() {
    return Map.of("status.replicas", set -> String.valueOf(set.status().replicas()));
  }
}
