package kemudi.junit;

import java.time.Duration;
import java.util.Locale;

/// Times the starts of clusters in one JVM. It is no test: docs/embedding.md says how to run it.
final class StartBenchmark {
  private StartBenchmark() {}

  /// Takes the number of nodes.
  public static void main(String[] arguments) {
    int nodes = arguments.length == 0 ? 0 : Integer.parseInt(arguments[0]);
    for (int round = 1; round <= 6; round++) {
      Duration cpu = cpu();
      long begun = System.nanoTime();
      KemudiCluster cluster = KemudiCluster.start(nodes);
      long up = System.nanoTime();
      Duration spent = cpu().minus(cpu);
      cluster.close();
      System.out.printf(
          Locale.ROOT,
          "cluster %d: up in %d ms (%d ms of CPU, with the compiler's), closed in %d ms%n",
          round,
          (up - begun) / 1_000_000,
          spent.toMillis(),
          (System.nanoTime() - up) / 1_000_000);
    }
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
