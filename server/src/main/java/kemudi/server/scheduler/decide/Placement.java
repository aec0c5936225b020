package kemudi.server.scheduler.decide;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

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
    List<Host> candidates = new ArrayList<>();
    List<Host> crowded = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (Host host : cluster.hosts()) {
      Optional<Fit.Refusal> refusal = fit.refusal(host.name());
      if (refusal.isPresent()) {
        reasons.addAll(refusal.get().reasons());
        if (refusal.get().yieldsToPreemption()) {
          crowded.add(host);
        }
      } else if (host.name().equals(nominatedNode)) {
        return settle(claims, host);
      } else {
        candidates.add(host);
      }
    }
    return candidates.isEmpty()
        ? new Preemption(FILTERS, pod, cluster)
            .attempt(crowded, nominatedNode, Reasons.summary(cluster, reasons))
        : settle(claims, best(pod, candidates, cluster));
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
