package kemudi.server.scheduler.decide;

import java.util.List;
import kemudi.model.workload.Taints;

/// Favours the nodes with the fewest `PreferNoSchedule` taints that a pod does not tolerate.
final class TaintScore implements Score {
  @Override
  public int weight() {
    return 3;
  }

  @Override
  public double[] marks(Tenant pod, List<Host> candidates, Snapshot cluster) {
    return Score.stretched(
        candidates,
        host ->
            (double)
                -host.node().spec().taints().stream()
                    .filter(
                        taint ->
                            taint.effect().equals(Taints.PREFER_NO_SCHEDULE)
                                && Taints.toleration(pod.pod().spec(), taint).isEmpty())
                    .count());
  }
}
