package kemudi.server.scheduler.decide;

import java.util.Arrays;
import java.util.List;

/// Ranks the nodes on which a pod can run.
interface Score {
  /// How much this score counts against the others.
  int weight();

  /// A mark from 0 to 1 for each candidate, in their order. Higher is better.
  double[] marks(Tenant pod, List<Host> candidates, Snapshot cluster);

  /// Stretches raw values so that the lowest becomes 0 and the highest 1.
  static double[] stretched(
      List<Host> candidates, java.util.function.ToDoubleFunction<Host> value) {
    double[] raw = candidates.stream().mapToDouble(value).toArray();
    double low = Arrays.stream(raw).min().orElse(0);
    double range = Arrays.stream(raw).max().orElse(0) - low;
    return Arrays.stream(raw).map(each -> range == 0 ? 0 : (each - low) / range).toArray();
  }
}
