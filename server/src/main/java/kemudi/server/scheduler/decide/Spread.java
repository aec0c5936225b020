package kemudi.server.scheduler.decide;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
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
/// @param counts leaves out the domains that have none
/// @param floor the count that skew is measured from
/// @param selectsItself whether the pod will add to the count where it lands
record Spread(
    TopologySpreadConstraint constraint,
    Map<Domain, Integer> counts,
    int floor,
    boolean selectsItself) {
  /// The pod's constraints with this `whenUnsatisfiable`. Only nodes that have all their keys
  /// count.
  static List<Spread> of(Pod pod, String whenUnsatisfiable, Snapshot cluster) {
    List<TopologySpreadConstraint> constraints =
        pod.spec().topologySpreadConstraints().stream()
            .filter(constraint -> constraint.whenUnsatisfiable().equals(whenUnsatisfiable))
            .toList();
    Predicate<Host> labelled =
        host ->
            constraints.stream()
                .allMatch(constraint -> host.domain(constraint.topologyKey()).isPresent());
    return constraints.stream()
        .map(
            constraint ->
                count(
                    pod,
                    constraint,
                    labelled.and(host -> isEligible(pod.spec(), constraint, host.node())),
                    cluster))
        .toList();
  }

  /// How many matching pods share a node's domain, if the node has one.
  Optional<Integer> around(Host host) {
    return host.domain(constraint.topologyKey()).map(domain -> counts.getOrDefault(domain, 0));
  }

  /// Domains that are asked for and missing count as empty.
  private static int floor(
      TopologySpreadConstraint constraint,
      Map<Domain, Integer> counts,
      Predicate<Host> eligible,
      Snapshot cluster) {
    String key = constraint.topologyKey();
    boolean oneIsEmpty =
        counts.size() < constraint.minDomainsOr(1)
            || (counts.size() < cluster.roster().domainCount(key)
                && cluster.hosts().stream()
                    .anyMatch(
                        host ->
                            host.domain(key).filter(counts::containsKey).isEmpty()
                                && eligible.test(host)));
    return oneIsEmpty ? 0 : Collections.min(counts.values());
  }

  private static Spread count(
      Pod pod, TopologySpreadConstraint constraint, Predicate<Host> eligible, Snapshot cluster) {
    Selector selector =
        PodTerms.narrowed(
            Selector.of(constraint.labelSelector()),
            pod,
            constraint.matchLabelKeys(),
            Requirement.Operator.IN);
    Map<Domain, Integer> counts = new HashMap<>();
    List<Host> hosts =
        selector.selectsEverything()
            ? List.of()
            : cluster.hostsWithEachOf(Mark.requiredBy(selector, Set.of(pod.namespace())));
    for (Host host : hosts) {
      long matching =
          host.tenants().stream()
              .map(Tenant::pod)
              .filter(
                  other ->
                      other.namespace().equals(pod.namespace())
                          && !other.isDeleting()
                          && selector.matches(other.labels()))
              .count();
      if (matching > 0 && eligible.test(host)) {
        counts.merge(
            host.domain(constraint.topologyKey()).orElseThrow(), (int) matching, Integer::sum);
      }
    }
    return new Spread(
        constraint,
        counts,
        floor(constraint, counts, eligible, cluster),
        selector.matches(pod.labels()));
  }

  private static boolean isEligible(PodSpec pod, TopologySpreadConstraint constraint, Node node) {
    return (constraint.nodeAffinityPolicyOr("Honor").equals("Ignore")
            || NodeSelection.accepts(pod, node))
        && (constraint.nodeTaintsPolicyOr("Ignore").equals("Ignore")
            || Taints.firstBarring(pod, node.spec().taints()).isEmpty());
  }
}
