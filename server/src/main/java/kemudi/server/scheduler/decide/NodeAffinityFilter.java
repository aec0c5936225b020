package kemudi.server.scheduler.decide;

import kemudi.model.workload.NodeSelection;

/// Keeps a pod to the nodes whose labels and name it asks for.
final class NodeAffinityFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    return host ->
        Filter.unless(
            NodeSelection.accepts(pod.pod().spec(), host.node()),
            "node(s) didn't match Pod's node affinity/selector");
  }
}
