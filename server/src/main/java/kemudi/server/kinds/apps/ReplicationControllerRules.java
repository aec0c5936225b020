package kemudi.server.kinds.apps;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.core.ReplicationControllerSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.kinds.pod.spec.WorkloadColumns;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The ReplicationController kind, the forerunner of ReplicaSet.
final class ReplicationControllerRules implements KindRules<ReplicationController> {
  @Override
  public ResourceType<ReplicationController> type() {
    return ReplicationController.TYPE;
  }

  @Override
  public Traits traits() {
    return Workloads.traits("rc").with(Trait.ORPHANS_BY_DEFAULT, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public ReplicationController withDefaults(ReplicationController controller) {
    if (controller.spec().template() == null) {
      return controller;
    }
    Map<String, String> labels = controller.spec().templateOrEmpty().metadata().labels();
    return controller
        .editMetadata(
            metadata -> metadata.labels().isEmpty() ? metadata.withLabels(labels) : metadata)
        .editSpec(
            spec ->
                spec.withSelector(spec.selector().isEmpty() ? labels : spec.selector())
                    .editTemplate(PodTemplates::withDefaults));
  }

  @Override
  public ReplicationController prepareCreate(
      ReplicationController controller, WriteContext context) {
    return controller.editSpec(
        spec -> spec.template() == null ? spec : spec.editTemplate(PodTemplates.prepare(context)));
  }

  @Override
  public ReplicationController prepareUpdate(
      ReplicationController controller, ReplicationController old, WriteContext context) {
    return prepareCreate(controller, context);
  }

  @Override
  public void validate(ReplicationController controller, FieldErrors errors) {
    ReplicationControllerSpec spec = controller.spec();
    FieldErrors at = errors.at("spec");
    at.at("minReadySeconds").requireNonNegative(spec.minReadySeconds());
    if (spec.selector().isEmpty()) {
      at.at("selector").required("");
    }
    at.at("replicas").requireNonNegative(spec.replicas());
    PodTemplateSpec template = spec.template();
    if (template == null) {
      at.at("template").required("");
      return;
    }
    Workloads.selects(Selector.of(spec.selector()), template, at.at("template"));
    PodTemplates.validate(template, at.at("template"));
    Workloads.runsForever(template, "ReplicationController", at.at("template"));
  }

  @Override
  public List<String> warnings(ReplicationController controller) {
    return PodTemplates.warnings(controller.spec().templateOrEmpty(), "spec.template");
  }

  @Override
  public List<Subresource<ReplicationController>> subresources() {
    return List.of(
        new Subresource.Scaling<>(
            each ->
                Workloads.scale(
                    each.spec().replicasOr(0),
                    each.status().replicas(),
                    Selector.of(each.spec().selector())),
            (each, replicas) -> each.editSpec(spec -> spec.withReplicas(replicas))),
        Subresource.<ReplicationController>status(
            (each, _, errors) ->
                Counts.ofReplicas(
                    each.status(), errors.at("status"), "fullyLabeledReplicas", "readyReplicas")));
  }

  @Override
  public List<Column<ReplicationController>> columns() {
    return WorkloadColumns.<ReplicationController>of(
        List.of(
            Column.number("Desired", each -> each.spec().replicasOr(0)),
            Column.number("Current", each -> each.status().replicas()),
            Column.number("Ready", each -> each.status().readyReplicas())),
        each -> each.spec().templateOrEmpty(),
        each -> Selector.of(each.spec().selector()));
  }

  @Override
  public Map<String, Function<ReplicationController, String>> selectableFields() {
    return Map.of("status.replicas", each -> String.valueOf(each.status().replicas()));
  }
}
