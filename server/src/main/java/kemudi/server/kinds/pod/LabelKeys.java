package kemudi.server.kinds.pod;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.PodAffinity;
import kemudi.model.api.core.PodAffinityTerm;
import kemudi.model.api.core.PodAntiAffinity;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.api.meta.LabelSelectorRequirement;
import org.jspecify.annotations.Nullable;

/// Writes a new pod's own values of `matchLabelKeys` and `mismatchLabelKeys` into the selectors
/// beside them, so that the scheduler sees plain selectors and later changes of labels do not move
/// them.
record LabelKeys(Map<String, String> labels) {
  PodSpec mergeInto(PodSpec spec) {
    PodSpec result =
        spec.editEachOfTopologySpreadConstraints(
            each ->
                each.withLabelSelector(merged(each.labelSelector(), each.matchLabelKeys(), "In")));
    if (spec.affinityOrEmpty().podAffinity() != null) {
      result = result.editAffinity(affinity -> affinity.editPodAffinity(this::merged));
    }
    if (spec.affinityOrEmpty().podAntiAffinity() != null) {
      result =
          result.editAffinity(
              affinity ->
                  affinity.editPodAntiAffinity(
                      anti -> new PodAntiAffinity(merged(new PodAffinity(anti.json())).json())));
    }
    return result;
  }

  private PodAffinity merged(PodAffinity affinity) {
    return affinity
        .editEachOfRequiredDuringSchedulingIgnoredDuringExecution(this::mergedTerm)
        .editEachOfPreferredDuringSchedulingIgnoredDuringExecution(
            weighted -> weighted.editPodAffinityTerm(this::mergedTerm));
  }

  private PodAffinityTerm mergedTerm(PodAffinityTerm term) {
    return term.withLabelSelector(
        merged(
            merged(term.labelSelector(), term.matchLabelKeys(), "In"),
            term.mismatchLabelKeys(),
            "NotIn"));
  }

  private @Nullable LabelSelector merged(
      @Nullable LabelSelector selector, List<String> keys, String operator) {
    LabelSelector result = selector;
    for (String key : keys) {
      if (result != null && labels.containsKey(key)) {
        result =
            result.addToMatchExpressions(
                LabelSelectorRequirement.EMPTY
                    .withKey(key)
                    .withOperator(operator)
                    .withValues(List.of(labels.get(key))));
      }
    }
    return result;
  }
}
