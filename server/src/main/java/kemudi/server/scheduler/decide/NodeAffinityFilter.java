package kemudi.server.scheduler.decide;

import java.util.List;
import kemudi.model.api.core.PodSpec;
import kemudi.model.workload.NodeSelection;

/// Keeps a pod to the nodes whose labels and name it asks for.
final class NodeAffinityFilter implements Filter {
  @Override
  public Filter.Check prepare(Tenant pod, Snapshot cluster) {
    PodSpec spec = pod.pod().spec();
    if (spec.nodeSelector().isEmpty() && spec.affinityOrEmpty().nodeAffinity() == null) {
      return _ -> List.of();
    }
    return host ->
        Filter.unless(
            NodeSelection.accepts(spec, host.node()),
            "node(s) didn't match Pod's node affinity/selector");
  }
}
