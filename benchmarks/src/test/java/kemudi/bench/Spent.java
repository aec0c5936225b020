package kemudi.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/// What this process has used so far. Other load on the machine hardly changes it.
record Spent(double cpuMillis, double allocatedKibibytes) {
  static Spent now() {
    return new Spent(
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime() / 1e6,
        ManagementFactory.getPlatformMXBean(ThreadMXBean.class).getTotalThreadAllocatedBytes()
            / 1024.0);
  }

  /// What each of so many turns has cost since this.
  Spent sinceForEachOf(int turns) {
    Spent now = now();
    return new Spent(
        (now.cpuMillis - cpuMillis) / turns, (now.allocatedKibibytes - allocatedKibibytes) / turns);
  }

  /// Returns once the process has all but stopped allocating.
  static void awaitRest() {
    Measures.until(
        "the simulation to rest",
        Duration.ZERO,
        () -> {
          Spent before = now();
          Measures.pause(Duration.ofMillis(200));
          return before.sinceForEachOf(1).allocatedKibibytes() < 100;
        });
  }

  static double liveHeapKibibytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024.0;
  }
}
