package kemudi.server.scheduler.decide;

import java.util.List;
import kemudi.model.api.core.PreferredSchedulingTerm;
import kemudi.model.workload.NodeSelection;

/// Favours the nodes that a pod prefers, by the weights that it gives.
final class NodeAffinityScore implements Score {
  @Override
  public int weight() {
    return 2;
  }

  @Override
  public double[] marks(Tenant pod, List<Host> candidates, Snapshot cluster) {
    List<PreferredSchedulingTerm> terms =
        pod.pod()
            .spec()
            .affinityOrEmpty()
            .nodeAffinityOrEmpty()
            .preferredDuringSchedulingIgnoredDuringExecution();
    return Score.stretched(
        candidates,
        host ->
            terms.stream()
                .filter(term -> NodeSelection.matches(term.preference(), host.node()))
                .mapToInt(PreferredSchedulingTerm::weight)
                .sum());
  }
}
