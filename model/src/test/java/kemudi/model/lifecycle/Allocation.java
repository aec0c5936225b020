package kemudi.model.lifecycle;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/// Counts work by the memory that it takes, which other load on the machine does not change.
public final class Allocation {
  private Allocation() {}

  /// The bytes that this thread allocates for some work: the least of three runs, so that loading
  /// classes does not count.
  public static long of(Runnable work) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long least = Long.MAX_VALUE;
    for (int run = 0; run < 3; run++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      work.run();
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    return least;
  }
}
