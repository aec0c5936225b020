package kemudi.server.scheduler.decide;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.TopologySpreadConstraint;
import kemudi.model.selector.Requirement;
import kemudi.model.selector.Selector;
import kemudi.model.workload.NodeSelection;
import kemudi.model.workload.Taints;

/// One topology spread constraint of a pod, with the matching pods counted in each domain.
///
/// @param selectsItself whether the pod will add to the count where it lands
record Spread(
    TopologySpreadConstraint constraint, Map<Domain, Integer> counts, boolean selectsItself) {
  /// The pod's constraints with this `whenUnsatisfiable`. Only nodes that have all their keys
  /// count.
  static List<Spread> of(Pod pod, String whenUnsatisfiable, Snapshot cluster) {
    List<TopologySpreadConstraint> constraints =
        pod.spec().topologySpreadConstraints().stream()
            .filter(constraint -> constraint.whenUnsatisfiable().equals(whenUnsatisfiable))
            .toList();
    if (constraints.isEmpty()) {
      return List.of();
    }
    List<Host> labelled =
        cluster.hosts().stream()
            .filter(
                host ->
                    constraints.stream()
                        .allMatch(constraint -> host.domain(constraint.topologyKey()).isPresent()))
            .toList();
    return constraints.stream().map(constraint -> count(pod, constraint, labelled)).toList();
  }

  /// How many matching pods share a node's domain, if the node has one.
  Optional<Integer> around(Host host) {
    return host.domain(constraint.topologyKey()).map(domain -> counts.getOrDefault(domain, 0));
  }

  /// The count that skew is measured from. Domains that are asked for and missing count as empty.
  int floor() {
    return counts.size() < constraint.minDomainsOr(1) ? 0 : Collections.min(counts.values());
  }

  private static Spread count(Pod pod, TopologySpreadConstraint constraint, List<Host> hosts) {
    Selector selector =
        PodTerms.narrowed(
            Selector.of(constraint.labelSelector()),
            pod,
            constraint.matchLabelKeys(),
            Requirement.Operator.IN);
    Map<Domain, Integer> counts = new HashMap<>();
    for (Host host : hosts) {
      if (isEligible(pod.spec(), constraint, host.node())) {
        long matching =
            selector.selectsEverything()
                ? 0
                : host.tenants().stream()
                    .map(Tenant::pod)
                    .filter(
                        other ->
                            !other.isDeleting()
                                && other.namespace().equals(pod.namespace())
                                && selector.matches(other.labels()))
                    .count();
        counts.merge(
            host.domain(constraint.topologyKey()).orElseThrow(), (int) matching, Integer::sum);
      }
    }
    return new Spread(constraint, counts, selector.matches(pod.labels()));
  }

  private static boolean isEligible(PodSpec pod, TopologySpreadConstraint constraint, Node node) {
    return (constraint.nodeAffinityPolicyOr("Honor").equals("Ignore")
            || NodeSelection.accepts(pod, node))
        && (constraint.nodeTaintsPolicyOr("Ignore").equals("Ignore")
            || Taints.firstBarring(pod, node.spec().taints()).isEmpty());
  }
}
