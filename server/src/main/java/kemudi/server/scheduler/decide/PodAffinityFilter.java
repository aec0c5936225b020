package kemudi.server.scheduler.decide;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import kemudi.model.api.core.Pod;

/// Keeps a pod near the pods that it requires.
final class PodAffinityFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    List<PodTerms.Term> terms = pod.terms().affinity();
    if (terms.isEmpty()) {
      return _ -> List.of();
    }
    Predicate<Pod> isCompany =
        other -> terms.stream().allMatch(term -> term.matches(other, cluster));
    Set<Domain> inCompany = new HashSet<>();
    for (Host host : terms.getFirst().hostsIn(cluster)) {
      if (host.tenants().stream().map(Tenant::pod).anyMatch(isCompany)) {
        terms.forEach(term -> host.domain(term.topologyKey()).ifPresent(inCompany::add));
      }
    }
    // The first of a group of pods that all want each other has to start somewhere.
    boolean isFirst = inCompany.isEmpty() && isCompany.test(pod.pod());
    return host ->
        Filter.unless(
            terms.stream()
                .allMatch(
                    term ->
                        host.domain(term.topologyKey())
                            .filter(domain -> isFirst || inCompany.contains(domain))
                            .isPresent()),
            "node(s) didn't match pod affinity rules");
  }
}
