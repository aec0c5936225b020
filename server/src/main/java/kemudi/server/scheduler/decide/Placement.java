package kemudi.server.scheduler.decide;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import kemudi.model.workload.NodeSelection;

/// Decides where one pod goes.
public final class Placement {
  /// In the order in which their reasons are given: a node is blamed for the first that it fails.
  private static final List<Filter> FILTERS =
      List.of(
          new CordonFilter(),
          new TaintFilter(),
          new NodeAffinityFilter(),
          new HostPortFilter(),
          new ResourceFilter(),
          new ExclusiveClaimFilter(),
          new VolumeFilter(),
          new TopologySpreadFilter(),
          new PodAffinityFilter(),
          new PodAntiAffinityFilter());

  private static final List<Score> SCORES =
      List.of(
          new TaintScore(),
          new NodeAffinityScore(),
          new SpreadScore(),
          new PodAffinityScore(),
          new LeastAllocatedScore());

  /// In a large cluster the search ends once this many nodes fit: more would hardly be better.
  private static final int ENOUGH = 100;

  private Placement() {}

  /// Decides for a pod. `nominatedNode` is where room was made for it earlier, or "".
  public static Decision decide(Tenant pod, String nominatedNode, Snapshot cluster) {
    if (cluster.hosts().isEmpty()) {
      return new Decision.Wait("no nodes available to schedule pods", "", List.of());
    }
    PodClaims claims = new PodClaims(pod.pod(), cluster.storage());
    Optional<String> obstacle = claims.obstacle();
    if (obstacle.isPresent()) {
      return new Decision.Wait(
          "0/%d nodes are available: %s.".formatted(cluster.hosts().size(), obstacle.get()),
          "",
          List.of());
    }
    Fit fit = new Fit(FILTERS, pod, cluster);
    for (List<String> names :
        List.of(List.of(nominatedNode), NodeSelection.namesRequiredBy(pod.pod().spec()))) {
      List<Host> fitting =
          names.stream()
              .flatMap(name -> cluster.host(name).stream())
              .filter(host -> fit.refusal(host.name()).isEmpty())
              .toList();
      if (!fitting.isEmpty()) {
        return settle(claims, best(pod, fitting, cluster));
      }
    }
    List<Host> hosts = cluster.hosts();
    int enough = hasFavourites(pod) ? hosts.size() : ENOUGH;
    // Each pod starts somewhere else, or the first nodes would fill before the others are seen.
    int start = hosts.size() > enough ? Math.floorMod(pod.uid().hashCode(), hosts.size()) : 0;
    List<Host> candidates = new ArrayList<>();
    List<Host> crowded = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (int step = 0; step < hosts.size() && candidates.size() < enough; step++) {
      Host host = hosts.get((start + step) % hosts.size());
      Optional<Fit.Refusal> refusal = fit.refusal(host.name());
      if (refusal.isPresent()) {
        reasons.addAll(refusal.get().reasons());
        if (refusal.get().yieldsToPreemption()) {
          crowded.add(host);
        }
      } else {
        candidates.add(host);
      }
    }
    return candidates.isEmpty()
        ? new Preemption(FILTERS, pod, cluster)
            .attempt(crowded, nominatedNode, Reasons.summary(cluster, reasons))
        : settle(claims, best(pod, candidates, cluster));
  }

  /// Whether it prefers certain nodes, which a sample might miss.
  private static boolean hasFavourites(Tenant pod) {
    return !pod.pod()
            .spec()
            .affinityOrEmpty()
            .nodeAffinityOrEmpty()
            .preferredDuringSchedulingIgnoredDuringExecution()
            .isEmpty()
        || pod.terms().preferences().stream().anyMatch(term -> term.weight() > 0);
  }

  private static Decision settle(PodClaims claims, Host host) {
    // A claim that has changed since the filters read it is about to bring another try.
    return claims.areBound()
        ? new Decision.Bind(host.name())
        : claims
            .provideOn(host.node())
            .orElse(new Decision.Provide(host.name(), List.of(), List.of()));
  }

  private static Host best(Tenant pod, List<Host> candidates, Snapshot cluster) {
    if (candidates.size() == 1) {
      return candidates.getFirst();
    }
    double[] totals = new double[candidates.size()];
    for (Score score : SCORES) {
      double[] marks = score.marks(pod, candidates, cluster);
      Arrays.setAll(totals, i -> totals[i] + score.weight() * marks[i]);
    }
    int best = 0;
    for (int i = 1; i < totals.length; i++) {
      best = totals[i] > totals[best] ? i : best;
    }
    return candidates.get(best);
  }
}
