package kemudi.server.kinds.policy;

import java.util.List;
import java.util.Objects;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.api.policy.PodDisruptionBudgetSpec;
import kemudi.model.api.policy.PodDisruptionBudgetStatus;
import kemudi.model.object.ResourceType;
import kemudi.model.value.IntOrString;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.apps.Counts;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.ConditionChecks;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import org.jspecify.annotations.Nullable;

/// The PodDisruptionBudget kind.
final class DisruptionBudgetRules implements KindRules<PodDisruptionBudget> {
  @Override
  public ResourceType<PodDisruptionBudget> type() {
    return PodDisruptionBudget.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .named(NameRule.PATH_SEGMENT)
        .shortNames("pdb")
        .with(Trait.GENERATION, Trait.VERSION_REQUIRED);
  }

  @Override
  public void validate(PodDisruptionBudget budget, FieldErrors errors) {
    PodDisruptionBudgetSpec spec = budget.spec();
    FieldErrors at = errors.at("spec");
    at.require(
        spec.minAvailable() == null || spec.maxUnavailable() == null,
        spec,
        "minAvailable and maxUnavailable cannot be both set");
    share(spec.minAvailable(), at.at("minAvailable"));
    share(spec.maxUnavailable(), at.at("maxUnavailable"));
    LabelChecks.selector(spec.selector(), at.at("selector"));
    at.at("unhealthyPodEvictionPolicy")
        .requireOneOf(
            spec.unhealthyPodEvictionPolicyOr("IfHealthyBudget"), "AlwaysAllow", "IfHealthyBudget");
  }

  private static void share(@Nullable IntOrString pods, FieldErrors errors) {
    if (pods != null) {
      Counts.share(pods, errors);
    }
  }

  @Override
  public List<Subresource<PodDisruptionBudget>> subresources() {
    return List.of(
        Subresource.status((budget, _, errors) -> status(budget.status(), errors.at("status"))));
  }

  private static void status(PodDisruptionBudgetStatus status, FieldErrors errors) {
    ConditionChecks.validate(status.conditions(), errors.at("conditions"));
    errors.at("disruptionsAllowed").requireNonNegative(status.disruptionsAllowed());
    errors.at("currentHealthy").requireNonNegative(status.currentHealthy());
    errors.at("desiredHealthy").requireNonNegative(status.desiredHealthy());
    errors.at("expectedPods").requireNonNegative(status.expectedPods());
  }

  @Override
  public List<Column<PodDisruptionBudget>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Min Available", budget -> Objects.toString(budget.spec().minAvailable(), "N/A")),
        Column.text(
            "Max Unavailable", budget -> Objects.toString(budget.spec().maxUnavailable(), "N/A")),
        Column.number("Allowed Disruptions", budget -> budget.status().disruptionsAllowed()),
        Column.age());
  }
}
