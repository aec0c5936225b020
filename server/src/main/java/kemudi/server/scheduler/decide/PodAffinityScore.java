package kemudi.server.scheduler.decide;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/// Weighs what a pod prefers to be near or far from, and what the pods already placed think of it.
final class PodAffinityScore implements Score {
  @Override
  public int weight() {
    return 2;
  }

  @Override
  public double[] marks(Tenant pod, List<Host> candidates, Snapshot cluster) {
    Map<Domain, Integer> pull = new HashMap<>();
    BiConsumer<Host, PodTerms.Term> weigh =
        (host, term) ->
            host.domain(term.topologyKey())
                .ifPresent(domain -> pull.merge(domain, term.weight(), Integer::sum));
    for (PodTerms.Term term : pod.terms().preferences()) {
      for (Host host : term.hostsIn(cluster)) {
        host.tenants().stream()
            .filter(other -> term.matches(other.pod(), cluster))
            .forEach(_ -> weigh.accept(host, term));
      }
    }
    for (Host host : cluster.hostsMinding(pod.pod())) {
      host.opinionated().stream()
          .flatMap(
              other ->
                  Stream.concat(
                      other.terms().preferences().stream(), other.terms().affinity().stream()))
          .filter(term -> term.matches(pod.pod(), cluster))
          .forEach(term -> weigh.accept(host, term));
    }
    return Score.stretched(
        candidates,
        host ->
            pull.entrySet().stream()
                .filter(each -> each.getKey().contains(host))
                .mapToInt(Map.Entry::getValue)
                .sum());
  }
}
