package kemudi.server.scheduler.decide;

import kemudi.model.workload.Taints;

/// Keeps pods off a cordoned node, except those that tolerate it, as a DaemonSet's do.
final class CordonFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    boolean tolerated =
        Taints.toleration(pod.pod().spec(), Taints.of(Taints.UNSCHEDULABLE, Taints.NO_SCHEDULE))
            .isPresent();
    return host ->
        Filter.unless(
            tolerated || !host.node().spec().unschedulable(), "node(s) were unschedulable");
  }
}
