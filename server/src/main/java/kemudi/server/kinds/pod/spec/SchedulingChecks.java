package kemudi.server.kinds.pod.spec;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.api.core.TopologySpreadConstraint;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// Checks the fields that say where and when a pod may be placed.
public final class SchedulingChecks {
  private SchedulingChecks() {}

  /// Reports at the place of the spec.
  static void validate(PodSpec spec, FieldErrors errors) {
    LabelChecks.labels(spec.nodeSelector(), errors.at("nodeSelector"));
    AffinityChecks.validate(spec.affinityOrEmpty(), errors.at("affinity"));
    Set<String> gates = new HashSet<>();
    errors
        .at("schedulingGates")
        .each(
            spec.schedulingGates(),
            (gate, at) -> {
              at.requireName(gate.name(), NameRule.QUALIFIED_NAME);
              if (!gates.add(gate.name())) {
                at.duplicate(gate.name());
              }
            });
    spread(spec.topologySpreadConstraints(), errors.at("topologySpreadConstraints"));
    errors.at("tolerations").each(spec.tolerations(), SchedulingChecks::toleration);
    String preemption = spec.preemptionPolicyOr("Never");
    if (errors.at("preemptionPolicy").requireSet(preemption)) {
      errors.at("preemptionPolicy").requireOneOf(preemption, "PreemptLowerPriority", "Never");
    }
  }

  public static void toleration(Toleration toleration, FieldErrors errors) {
    FieldErrors operator = errors.at("operator");
    if (toleration.key().isEmpty()) {
      operator.require(
          toleration.operator().equals("Exists"),
          toleration.operator(),
          "operator must be Exists when `key` is empty, which means \"match all values and all keys\"");
    } else {
      errors.at("key").requireName(toleration.key(), NameRule.QUALIFIED_NAME);
    }
    errors
        .at("effect")
        .require(
            toleration.tolerationSeconds() == null || toleration.effect().equals("NoExecute"),
            toleration.effect(),
            "effect must be 'NoExecute' when `tolerationSeconds` is set");
    switch (toleration.operator()) {
      case "", "Equal" -> operator.requireName(toleration.value(), NameRule.LABEL_VALUE);
      case "Exists" ->
          operator.require(
              toleration.value().isEmpty(),
              toleration.value(),
              "value must be empty when `operator` is 'Exists'");
      default -> operator.notSupported(toleration.operator(), List.of("Equal", "Exists"));
    }
    if (!toleration.effect().isEmpty()) {
      taintEffect(toleration.effect(), errors.at("effect"));
    }
  }

  public static void taintEffect(String effect, FieldErrors errors) {
    if (errors.requireSet(effect)) {
      errors.requireOneOf(effect, "NoSchedule", "PreferNoSchedule", "NoExecute");
    }
  }

  private static void spread(List<TopologySpreadConstraint> constraints, FieldErrors errors) {
    Map<String, Integer> left = new HashMap<>();
    constraints.forEach(each -> left.merge(identity(each), 1, Integer::sum));
    errors.each(
        constraints,
        (constraint, at) -> {
          at.at("maxSkew")
              .require(constraint.maxSkew() > 0, constraint.maxSkew(), "must be greater than zero");
          if (constraint.topologyKey().isEmpty()) {
            at.at("topologyKey").required("can not be empty");
          }
          String action = constraint.whenUnsatisfiable();
          at.at("whenUnsatisfiable").requireOneOf(action, "DoNotSchedule", "ScheduleAnyway");
          if (left.merge(identity(constraint), -1, Integer::sum) > 0) {
            at.at("{topologyKey, whenUnsatisfiable}").duplicate(identity(constraint));
          }
          Integer domains = constraint.minDomains();
          if (domains != null) {
            at.at("minDomains").require(domains > 0, domains, "must be greater than zero");
            at.at("minDomains")
                .require(
                    action.equals("DoNotSchedule"),
                    domains,
                    "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not " + action);
          }
          at.at("nodeAffinityPolicy")
              .requireOneOf(constraint.nodeAffinityPolicyOr("Honor"), "Honor", "Ignore");
          at.at("nodeTaintsPolicy")
              .requireOneOf(constraint.nodeTaintsPolicyOr("Honor"), "Honor", "Ignore");
          AffinityChecks.labelKeys(
              constraint.matchLabelKeys(), List.of(), constraint.labelSelector(), at);
          LabelChecks.selector(constraint.labelSelector(), at.at("labelSelector"));
        });
  }

  private static String identity(TopologySpreadConstraint constraint) {
    return "{" + constraint.topologyKey() + ", " + constraint.whenUnsatisfiable() + "}";
  }
}
