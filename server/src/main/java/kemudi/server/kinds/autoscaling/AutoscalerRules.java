package kemudi.server.kinds.autoscaling;

import java.util.List;
import java.util.Objects;
import kemudi.model.api.autoscaling.HPAScalingPolicy;
import kemudi.model.api.autoscaling.HPAScalingRules;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.autoscaling.HorizontalPodAutoscalerSpec;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.OtherVersion;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The HorizontalPodAutoscaler kind in `autoscaling/v2`.
final class AutoscalerRules implements KindRules<HorizontalPodAutoscaler> {
  private static final int USUAL_CPU_PERCENT = 80;
  private static final HPAScalingPolicy ALL_PODS =
      HPAScalingPolicy.EMPTY.withType("Percent").withValue(100).withPeriodSeconds(15);
  private static final HPAScalingPolicy FOUR_PODS = ALL_PODS.withType("Pods").withValue(4);

  @Override
  public ResourceType<HorizontalPodAutoscaler> type() {
    return HorizontalPodAutoscaler.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("hpa").inCategories("all").with(Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public HorizontalPodAutoscaler withDefaults(HorizontalPodAutoscaler scaler) {
    return V1Form.withoutAnnotations(scaler)
        .editSpec(
            spec ->
                withBehavior(spec)
                    .withMinReplicas(spec.minReplicasOr(1))
                    .withMetrics(
                        spec.metrics().isEmpty()
                            ? List.of(V1Form.cpu(USUAL_CPU_PERCENT))
                            : spec.metrics()));
  }

  private static HorizontalPodAutoscalerSpec withBehavior(HorizontalPodAutoscalerSpec spec) {
    return spec.behavior() == null
        ? spec
        : spec.editBehavior(
            behavior ->
                behavior
                    .editScaleUp(
                        up ->
                            withPolicies(up, FOUR_PODS, ALL_PODS)
                                .withStabilizationWindowSeconds(up.stabilizationWindowSecondsOr(0)))
                    .editScaleDown(down -> withPolicies(down, ALL_PODS)));
  }

  private static HPAScalingRules withPolicies(HPAScalingRules rules, HPAScalingPolicy... usual) {
    return rules
        .withSelectPolicy(rules.selectPolicyOr("Max"))
        .withPolicies(rules.policies().isEmpty() ? List.of(usual) : rules.policies());
  }

  /// Drops `tolerance`, an alpha field.
  @Override
  public HorizontalPodAutoscaler prepareCreate(
      HorizontalPodAutoscaler scaler, WriteContext context) {
    return scaler.spec().behavior() == null
        ? scaler
        : scaler.editSpec(
            spec ->
                spec.editBehavior(
                    behavior ->
                        behavior
                            .editScaleUp(up -> up.withTolerance(null))
                            .editScaleDown(down -> down.withTolerance(null))));
  }

  @Override
  public HorizontalPodAutoscaler prepareUpdate(
      HorizontalPodAutoscaler scaler, HorizontalPodAutoscaler old, WriteContext context) {
    return prepareCreate(scaler, context);
  }

  @Override
  public void validate(HorizontalPodAutoscaler scaler, FieldErrors errors) {
    AutoscalerChecks.validate(scaler.spec(), errors.at("spec"));
  }

  @Override
  public List<Subresource<HorizontalPodAutoscaler>> subresources() {
    return List.of(Subresource.status((scaler, _, errors) -> validateStatus(scaler, errors)));
  }

  static void validateStatus(HorizontalPodAutoscaler scaler, FieldErrors errors) {
    errors.at("status", "currentReplicas").requireNonNegative(scaler.status().currentReplicas());
    errors.at("status", "desiredReplicas").requireNonNegative(scaler.status().desiredReplicas());
  }

  @Override
  public List<Column<HorizontalPodAutoscaler>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Reference",
            scaler ->
                scaler.spec().scaleTargetRef().kind()
                    + "/"
                    + scaler.spec().scaleTargetRef().name()),
        Column.text("Targets", Targets::of),
        Column.text("MinPods", scaler -> Objects.toString(scaler.spec().minReplicas(), "<unset>")),
        Column.<HorizontalPodAutoscaler>number("MaxPods", scaler -> scaler.spec().maxReplicas())
            .declaredAs("string"),
        Column.<HorizontalPodAutoscaler>number(
                "Replicas", scaler -> scaler.status().currentReplicas())
            .declaredAs("string"),
        Column.age());
  }

  @Override
  public List<OtherVersion> otherVersions() {
    return List.of(
        new OtherVersion(
            kemudi.model.api.autoscalingv1.HorizontalPodAutoscaler.TYPE,
            json -> V1Form.write(type().view(json)).json()));
  }
}
