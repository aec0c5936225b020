package kemudi.server.scheduler.decide;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Keeps a pod away from the pods that it refuses, and from those that refuse it.
final class PodAntiAffinityFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    Set<Domain> refused = new HashSet<>();
    Set<Domain> refusing = new HashSet<>();
    for (PodTerms.Term term : pod.terms().antiAffinity()) {
      for (Host host : term.hostsIn(cluster)) {
        if (host.tenants().stream().anyMatch(other -> term.matches(other.pod(), cluster))) {
          host.domain(term.topologyKey()).ifPresent(refused::add);
        }
      }
    }
    for (Host host : cluster.hostsMinding(pod.pod())) {
      host.opinionated().stream()
          .flatMap(other -> other.terms().antiAffinity().stream())
          .filter(term -> term.matches(pod.pod(), cluster))
          .forEach(term -> host.domain(term.topologyKey()).ifPresent(refusing::add));
    }
    return host ->
        refused.stream().anyMatch(domain -> domain.contains(host))
            ? List.of("node(s) didn't match pod anti-affinity rules")
            : Filter.unless(
                refusing.stream().noneMatch(domain -> domain.contains(host)),
                "node(s) didn't satisfy existing pods anti-affinity rules");
  }

  @Override
  public boolean yieldsToPreemption() {
    return true;
  }
}
