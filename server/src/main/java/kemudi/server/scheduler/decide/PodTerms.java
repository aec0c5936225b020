package kemudi.server.scheduler.decide;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodAffinity;
import kemudi.model.api.core.PodAffinityTerm;
import kemudi.model.api.core.PodAntiAffinity;
import kemudi.model.selector.Requirement;
import kemudi.model.selector.Selector;

/// A pod's affinity and anti-affinity to other pods.
///
/// @param preferences those against have a negative weight
public record PodTerms(List<Term> affinity, List<Term> antiAffinity, List<Term> preferences) {
  /// Picks out pods, and names the node label whose value says which nodes are near them.
  public record Term(
      Selector pods,
      Set<String> namespaces,
      Selector namespaceSelector,
      String topologyKey,
      int weight) {
    /// As [Mark#requiredBy], and none if it takes namespaces by their labels.
    List<List<Mark.Labelled>> requiredLabels() {
      return namespaceSelector.equals(Selector.NOTHING)
          ? Mark.requiredBy(pods, namespaces)
          : List.of();
    }

    /// The hosts on which there may be a pod that it picks out.
    List<Host> hostsIn(Snapshot cluster) {
      return cluster.hostsWithEachOf(requiredLabels());
    }

    boolean matches(Pod pod, Snapshot cluster) {
      return pods.matches(pod.labels())
          && (namespaces.contains(pod.namespace())
              || namespaceSelector.matches(cluster.namespaceLabels().apply(pod.namespace())));
    }
  }

  static PodTerms of(Pod pod) {
    PodAffinity near = pod.spec().affinityOrEmpty().podAffinityOrEmpty();
    PodAntiAffinity far = pod.spec().affinityOrEmpty().podAntiAffinityOrEmpty();
    return new PodTerms(
        near.requiredDuringSchedulingIgnoredDuringExecution().stream()
            .map(term -> term(pod, term, 1))
            .toList(),
        far.requiredDuringSchedulingIgnoredDuringExecution().stream()
            .map(term -> term(pod, term, 1))
            .toList(),
        Stream.concat(
                near.preferredDuringSchedulingIgnoredDuringExecution().stream()
                    .map(each -> term(pod, each.podAffinityTerm(), each.weight())),
                far.preferredDuringSchedulingIgnoredDuringExecution().stream()
                    .map(each -> term(pod, each.podAffinityTerm(), -each.weight())))
            .toList());
  }

  List<Term> all() {
    return Stream.of(affinity, antiAffinity, preferences).flatMap(List::stream).toList();
  }

  boolean isEmpty() {
    return affinity.isEmpty() && antiAffinity.isEmpty() && preferences.isEmpty();
  }

  /// Narrows a selector to the pods that do, or do not, share a pod's values of some labels.
  static Selector narrowed(
      Selector selector, Pod pod, List<String> keys, Requirement.Operator operator) {
    List<Requirement> requirements = new ArrayList<>(selector.requirements());
    for (String key : keys) {
      Optional.ofNullable(pod.labels().get(key))
          .ifPresent(value -> requirements.add(new Requirement(key, operator, List.of(value))));
    }
    return new Selector(requirements);
  }

  private static Term term(Pod pod, PodAffinityTerm term, int weight) {
    Selector alike =
        narrowed(
            Selector.of(term.labelSelector()), pod, term.matchLabelKeys(), Requirement.Operator.IN);
    boolean ownNamespace = term.namespaces().isEmpty() && term.namespaceSelector() == null;
    return new Term(
        narrowed(alike, pod, term.mismatchLabelKeys(), Requirement.Operator.NOT_IN),
        ownNamespace ? Set.of(pod.namespace()) : Set.copyOf(term.namespaces()),
        Selector.of(term.namespaceSelector()),
        term.topologyKey(),
        weight);
  }
}
