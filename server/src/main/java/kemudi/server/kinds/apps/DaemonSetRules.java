package kemudi.server.kinds.apps;

import java.util.List;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.DaemonSetSpec;
import kemudi.model.api.apps.DaemonSetUpdateStrategy;
import kemudi.model.api.apps.RollingUpdateDaemonSet;
import kemudi.model.api.meta.LabelSelector;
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
import kemudi.server.validation.LabelChecks;

/// The DaemonSet kind.
final class DaemonSetRules implements KindRules<DaemonSet> {
  private static final Traits TRAITS = Workloads.traits("ds");

  /// Counts the changes of the template alone. It was a field in the first versions of the kind.
  private static final String TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

  private static final IntOrString NONE = IntOrString.of(0);

  @Override
  public ResourceType<DaemonSet> type() {
    return DaemonSet.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public DaemonSet withDefaults(DaemonSet set) {
    return withTemplateGeneration(set, templateGeneration(set))
        .editSpec(
            spec ->
                spec.withRevisionHistoryLimit(spec.revisionHistoryLimitOr(10))
                    .editUpdateStrategy(DaemonSetRules::strategyWithDefaults)
                    .editTemplate(PodTemplates::withDefaults));
  }

  private static DaemonSetUpdateStrategy strategyWithDefaults(DaemonSetUpdateStrategy strategy) {
    if (!strategy.type().isEmpty() && !strategy.type().equals("RollingUpdate")) {
      return strategy;
    }
    return strategy
        .withType("RollingUpdate")
        .editRollingUpdate(
            limits ->
                limits
                    .withMaxSurge(limits.maxSurgeOr(NONE))
                    .withMaxUnavailable(limits.maxUnavailableOr(IntOrString.of(1))));
  }

  @Override
  public DaemonSet prepareCreate(DaemonSet set, WriteContext context) {
    return withTemplateGeneration(set, Math.max(templateGeneration(set), 1))
        .editSpec(spec -> spec.editTemplate(PodTemplates.prepare(context)));
  }

  @Override
  public DaemonSet prepareUpdate(DaemonSet sent, DaemonSet old, WriteContext context) {
    DaemonSet set = prepareCreate(sent, context);
    return withTemplateGeneration(
        set,
        templateGeneration(old) + (set.spec().template().equals(old.spec().template()) ? 0 : 1));
  }

  private static long templateGeneration(DaemonSet set) {
    String text = set.annotations().getOrDefault(TEMPLATE_GENERATION, "");
    return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
  }

  private static DaemonSet withTemplateGeneration(DaemonSet set, long generation) {
    return set.editMetadata(
        metadata -> metadata.putInAnnotations(TEMPLATE_GENERATION, Long.toString(generation)));
  }

  @Override
  public void validate(DaemonSet set, FieldErrors errors) {
    DaemonSetSpec spec = set.spec();
    FieldErrors at = errors.at("spec");
    if (LabelChecks.selector(spec.selector(), at.at("selector"))) {
      Workloads.selects(Selector.of(spec.selector()), spec.template(), at.at("template"));
    }
    at.at("selector")
        .require(
            !LabelSelector.EMPTY.equals(spec.selector()),
            spec.selector(),
            "empty selector is invalid for daemonset");
    PodTemplates.validate(spec.template(), at.at("template"));
    Workloads.runsForever(spec.template(), "DaemonSet", at.at("template"));
    at.at("minReadySeconds").requireNonNegative(spec.minReadySeconds());
    switch (spec.updateStrategy().type()) {
      case "OnDelete" -> {}
      case "RollingUpdate" ->
          limits(
              spec.updateStrategy().rollingUpdateOrEmpty(),
              at.at("updateStrategy", "rollingUpdate"));
      default ->
          at.at("updateStrategy")
              .notSupported(spec.updateStrategy(), List.of("RollingUpdate", "OnDelete"));
    }
    at.at("revisionHistoryLimit").requireNonNegative(spec.revisionHistoryLimit());
  }

  private static void limits(RollingUpdateDaemonSet limits, FieldErrors errors) {
    IntOrString unavailable = limits.maxUnavailableOr(NONE);
    IntOrString surge = limits.maxSurgeOr(NONE);
    Counts.numberOrPercent(unavailable, errors.at("maxUnavailable"));
    Counts.numberOrPercent(surge, errors.at("maxSurge"));
    Counts.atMostAll(unavailable, errors.at("maxUnavailable"));
    Counts.atMostAll(surge, errors.at("maxSurge"));
    if (!Counts.isZero(unavailable)) {
      errors
          .at("maxSurge")
          .require(Counts.isZero(surge), surge, "may not be set when maxUnavailable is non-zero");
    } else if (Counts.isZero(surge)) {
      errors.at("maxUnavailable").required("cannot be 0 when maxSurge is 0");
    }
  }

  @Override
  public void validateUpdate(DaemonSet set, DaemonSet old, FieldErrors errors) {
    errors.at("spec", "selector").requireUnchanged(set.spec().selector(), old.spec().selector());
  }

  @Override
  public List<String> warnings(DaemonSet set) {
    return PodTemplates.warnings(set.spec().template(), "spec.template");
  }

  @Override
  public List<Subresource<DaemonSet>> subresources() {
    return List.of(
        Subresource.<DaemonSet>status(
            (set, old, errors) -> {
              Counts.nonNegative(set.status(), errors.at("status"));
              Counts.collisions(
                  set.status().collisionCount(),
                  old.status().collisionCount(),
                  errors.at("status"));
            }));
  }

  @Override
  public List<Column<DaemonSet>> columns() {
    return WorkloadColumns.<DaemonSet>of(
        List.of(
            Column.number("Desired", set -> set.status().desiredNumberScheduled()),
            Column.number("Current", set -> set.status().currentNumberScheduled()),
            Column.number("Ready", set -> set.status().numberReady()),
            Column.number("Up-to-date", set -> set.status().updatedNumberScheduled()),
            Column.number("Available", set -> set.status().numberAvailable()),
            Column.text(
                "Node Selector",
                set ->
                    Column.orNone(
                        Selector.of(set.spec().template().spec().nodeSelector()).toString()))),
        set -> set.spec().template(),
        set -> Selector.of(set.spec().selector()));
  }
}
