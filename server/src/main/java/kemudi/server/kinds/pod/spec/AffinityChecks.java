package kemudi.server.kinds.pod.spec;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.Affinity;
import kemudi.model.api.core.NodeAffinity;
import kemudi.model.api.core.NodeSelector;
import kemudi.model.api.core.NodeSelectorRequirement;
import kemudi.model.api.core.NodeSelectorTerm;
import kemudi.model.api.core.PodAffinity;
import kemudi.model.api.core.PodAffinityTerm;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.api.meta.LabelSelectorRequirement;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import org.jspecify.annotations.Nullable;

/// Checks a pod's affinity to nodes and to other pods.
public final class AffinityChecks {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  private AffinityChecks() {}

  static void validate(Affinity affinity, FieldErrors errors) {
    NodeAffinity nodes = affinity.nodeAffinityOrEmpty();
    if (nodes.requiredDuringSchedulingIgnoredDuringExecution() != null) {
      nodeSelector(
          nodes.requiredDuringSchedulingIgnoredDuringExecutionOrEmpty(),
          errors.at("nodeAffinity", REQUIRED));
    }
    errors
        .at("nodeAffinity", PREFERRED)
        .each(
            nodes.preferredDuringSchedulingIgnoredDuringExecution(),
            (term, at) -> {
              weight(term.weight(), at);
              nodeTerm(term.preference(), false, at.at("preference"));
            });
    pods(affinity.podAffinityOrEmpty(), errors.at("podAffinity"));
    pods(new PodAffinity(affinity.podAntiAffinityOrEmpty().json()), errors.at("podAntiAffinity"));
  }

  /// Checks a selector that nodes must match.
  public static void nodeSelector(NodeSelector selector, FieldErrors errors) {
    if (selector.nodeSelectorTerms().isEmpty()) {
      errors.at("nodeSelectorTerms").required("must have at least one node selector term");
    }
    errors
        .at("nodeSelectorTerms")
        .each(selector.nodeSelectorTerms(), (term, at) -> nodeTerm(term, true, at));
  }

  private static void nodeTerm(NodeSelectorTerm term, boolean required, FieldErrors errors) {
    errors
        .at("matchExpressions")
        .each(
            term.matchExpressions(),
            (requirement, at) -> {
              operands(requirement, at);
              at.at("key").requireName(requirement.key(), NameRule.QUALIFIED_NAME);
              if (required) {
                at.at("values")
                    .each(
                        requirement.values(),
                        (value, place) -> place.requireName(value, NameRule.LABEL_VALUE));
              }
            });
    errors
        .at("matchFields")
        .each(
            term.matchFields(),
            (requirement, at) -> {
              String operator = requirement.operator();
              if (at.at("operator")
                      .require(
                          operator.equals("In") || operator.equals("NotIn"),
                          operator,
                          "not a valid selector operator")
                  && requirement.values().size() != 1) {
                at.at("values")
                    .required(
                        "must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
              }
              if (at.at("key")
                  .require(
                      requirement.key().equals("metadata.name"),
                      requirement.key(),
                      "not a valid field selector key")) {
                at.at("values")
                    .each(
                        requirement.values(),
                        (value, place) -> place.requireName(value, NameRule.DNS_SUBDOMAIN));
              }
            });
  }

  private static void operands(NodeSelectorRequirement requirement, FieldErrors errors) {
    int count = requirement.values().size();
    switch (requirement.operator()) {
      case "In", "NotIn" -> {
        if (count == 0) {
          errors.at("values").required("must be specified when `operator` is 'In' or 'NotIn'");
        }
      }
      case "Exists", "DoesNotExist" -> {
        if (count > 0) {
          errors
              .at("values")
              .forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
      }
      case "Gt", "Lt" -> {
        if (count != 1) {
          errors
              .at("values")
              .required("must be specified single value when `operator` is 'Lt' or 'Gt'");
        }
      }
      default ->
          errors.at("operator").invalid(requirement.operator(), "not a valid selector operator");
    }
  }

  private static void pods(PodAffinity affinity, FieldErrors errors) {
    errors
        .at(REQUIRED)
        .each(affinity.requiredDuringSchedulingIgnoredDuringExecution(), AffinityChecks::podTerm);
    errors
        .at(PREFERRED)
        .each(
            affinity.preferredDuringSchedulingIgnoredDuringExecution(),
            (term, at) -> {
              weight(term.weight(), at);
              podTerm(term.podAffinityTerm(), at.at("podAffinityTerm"));
            });
  }

  private static void weight(int weight, FieldErrors errors) {
    errors.at("weight").require(weight >= 1 && weight <= 100, weight, "must be in the range 1-100");
  }

  private static void podTerm(PodAffinityTerm term, FieldErrors errors) {
    LabelChecks.selector(term.labelSelector(), errors.at("labelSelector"));
    LabelChecks.selector(term.namespaceSelector(), errors.at("namespaceSelector"));
    term.namespaces().forEach(name -> errors.at("namespace").requireName(name, NameRule.DNS_LABEL));
    labelKeys(term.matchLabelKeys(), term.mismatchLabelKeys(), term.labelSelector(), errors);
    if (term.topologyKey().isEmpty()) {
      errors.at("topologyKey").required("can not be empty");
    }
    errors.at("topologyKey").requireName(term.topologyKey(), NameRule.QUALIFIED_NAME);
  }

  /// Checks the keys whose values a selector takes from the pod's own labels.
  static void labelKeys(
      List<String> match,
      List<String> mismatch,
      @Nullable LabelSelector selector,
      FieldErrors errors) {
    keys(match, selector, errors.at("matchLabelKeys"));
    keys(mismatch, selector, errors.at("mismatchLabelKeys"));
    if (selector != null) {
      // A Pod's selector has had each key added by now, so only a second use is the writer's.
      Set<String> used = new HashSet<>(selector.matchLabels().keySet());
      for (LabelSelectorRequirement requirement : selector.matchExpressions()) {
        String key = requirement.key();
        if (!used.add(key) && match.contains(key)) {
          errors
              .index(match.lastIndexOf(key))
              .invalid(key, "exists in both matchLabelKeys and labelSelector");
        }
      }
    }
    errors
        .at("matchLabelKeys")
        .each(
            match,
            (key, at) ->
                at.require(
                    !mismatch.contains(key),
                    key,
                    "exists in both matchLabelKeys and mismatchLabelKeys"));
  }

  private static void keys(
      List<String> keys, @Nullable LabelSelector selector, FieldErrors errors) {
    if (selector != null) {
      errors.each(keys, (key, at) -> at.requireName(key, NameRule.QUALIFIED_NAME));
    } else if (!keys.isEmpty()) {
      errors.forbidden("must not be specified when labelSelector is not set");
    }
  }
}
