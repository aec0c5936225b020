package kemudi.server.scheduler.decide;

import java.util.List;

/// Favours the nodes that will have the largest share of CPU and memory left.
final class LeastAllocatedScore implements Score {
  @Override
  public int weight() {
    return 1;
  }

  @Override
  public double[] marks(Tenant pod, List<Host> candidates, Snapshot cluster) {
    return candidates.stream()
        .mapToDouble(host -> (free(pod, host, Amounts.CPU) + free(pod, host, Amounts.MEMORY)) / 2)
        .toArray();
  }

  private static double free(Tenant pod, Host host, String resource) {
    double used = (double) host.weight().get(resource) + (double) pod.weight().get(resource);
    return Math.max(0, 1 - used / (double) Math.max(1, host.allocatable().get(resource)));
  }
}
