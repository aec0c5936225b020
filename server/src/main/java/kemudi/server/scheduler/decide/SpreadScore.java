package kemudi.server.scheduler.decide;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Favours the nodes with the fewest of a pod's own kind around: by its `ScheduleAnyway`
/// constraints, or if it has no constraints, by its controller's pods on the node and in the zone.
final class SpreadScore implements Score {
  private static final String ZONE = "topology.kubernetes.io/zone";

  @Override
  public int weight() {
    return 2;
  }

  @Override
  public double[] marks(Tenant pod, List<Host> candidates, Snapshot cluster) {
    if (pod.pod().spec().topologySpreadConstraints().isEmpty()) {
      Map<Domain, Integer> inZone = new HashMap<>();
      cluster
          .hostsWith(List.of(new Mark.Controlled(pod.controller())))
          .forEach(
              host ->
                  host.domain(ZONE)
                      .ifPresent(zone -> inZone.merge(zone, siblings(pod, host), Integer::sum)));
      return Score.stretched(
          candidates, host -> -siblings(pod, host) - host.domain(ZONE).map(inZone::get).orElse(0));
    }
    List<Spread> spreads = Spread.of(pod.pod(), "ScheduleAnyway", cluster);
    return Score.stretched(
        candidates,
        host ->
            -spreads.stream()
                .mapToInt(spread -> spread.around(host).orElseGet(() -> worst(spread)))
                .sum());
  }

  private static int siblings(Tenant pod, Host host) {
    return host.replicas().getOrDefault(pod.controller(), 0);
  }

  /// A node that lacks the label comes after all that have it.
  private static int worst(Spread spread) {
    return spread.counts().values().stream().max(Comparator.naturalOrder()).orElse(0) + 1;
  }
}
