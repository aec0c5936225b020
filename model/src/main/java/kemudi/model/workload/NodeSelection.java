package kemudi.model.workload;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeSelector;
import kemudi.model.api.core.NodeSelectorRequirement;
import kemudi.model.api.core.NodeSelectorTerm;
import kemudi.model.api.core.PodSpec;
import kemudi.model.selector.Requirement;
import kemudi.model.selector.Selector;

/// Matches nodes against `nodeSelector` and node affinity.
public final class NodeSelection {
  private NodeSelection() {}

  /// Whether a node meets all that a pod requires of its labels and name.
  public static boolean accepts(PodSpec pod, Node node) {
    NodeSelector required =
        pod.affinityOrEmpty()
            .nodeAffinityOrEmpty()
            .requiredDuringSchedulingIgnoredDuringExecution();
    return Selector.of(pod.nodeSelector()).matches(node.labels())
        && (required == null || matches(required, node));
  }

  /// The names outside which no node will do, in order, as for the pod of a DaemonSet. None if the
  /// pod does not go by names.
  public static List<String> namesRequiredBy(PodSpec pod) {
    List<List<String>> ofEachTerm =
        pod
            .affinityOrEmpty()
            .nodeAffinityOrEmpty()
            .requiredDuringSchedulingIgnoredDuringExecutionOrEmpty()
            .nodeSelectorTerms()
            .stream()
            .map(
                term ->
                    term.matchFields().stream()
                        .filter(field -> field.operator().equals("In"))
                        .flatMap(field -> field.values().stream())
                        .toList())
            .toList();
    return ofEachTerm.stream().anyMatch(List::isEmpty)
        ? List.of()
        : ofEachTerm.stream().flatMap(List::stream).distinct().sorted().toList();
  }

  public static boolean matches(NodeSelector selector, Node node) {
    return selector.nodeSelectorTerms().stream().anyMatch(term -> matches(term, node));
  }

  /// A term that says nothing matches nothing.
  public static boolean matches(NodeSelectorTerm term, Node node) {
    return !(term.matchExpressions().isEmpty() && term.matchFields().isEmpty())
        && allHold(term.matchExpressions(), node.labels())
        && allHold(term.matchFields(), Map.of("metadata.name", node.name()));
  }

  private static boolean allHold(
      List<NodeSelectorRequirement> requirements, Map<String, String> values) {
    return requirements.stream()
        .allMatch(
            each ->
                new Requirement(
                        each.key(), Requirement.Operator.named(each.operator()), each.values())
                    .matches(values));
  }
}
