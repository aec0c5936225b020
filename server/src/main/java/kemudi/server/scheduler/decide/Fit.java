package kemudi.server.scheduler.decide;

import java.util.List;
import java.util.Optional;

/// All filters, made ready for one pod in one state of the cluster.
final class Fit {
  /// Why the first filter that refuses a node does so.
  record Refusal(List<String> reasons, boolean yieldsToPreemption) {}

  private record Prepared(Filter filter, Filter.Check check) {}

  private final List<Prepared> filters;
  private final Snapshot promised;

  Fit(List<Filter> filters, Tenant pod, Snapshot cluster) {
    promised = cluster.withNomineesAheadOf(pod);
    // Nominees take room, but may never come: they cannot be the company that a pod requires.
    this.filters =
        filters.stream()
            .map(
                filter ->
                    new Prepared(
                        filter,
                        filter.prepare(pod, filter.yieldsToPreemption() ? promised : cluster)))
            .toList();
  }

  Optional<Refusal> refusal(String node) {
    Host host = promised.host(node).orElseThrow();
    for (Prepared prepared : filters) {
      List<String> reasons = prepared.check().objections(host);
      if (!reasons.isEmpty()) {
        return Optional.of(new Refusal(reasons, prepared.filter().yieldsToPreemption()));
      }
    }
    return Optional.empty();
  }
}
