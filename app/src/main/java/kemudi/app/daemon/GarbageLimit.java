package kemudi.app.daemon;

import java.time.Duration;
import java.util.function.LongSupplier;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;

/// Keeps garbage from growing the heap during long work, such as passing on a large image.
///
/// What is in flight at a young collection is promoted, and the serial collector enlarges the old
/// generation up to its limit before it collects there.
final class GarbageLimit implements Component {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final LongSupplier heap;
  private final Runnable collect;
  private final WorkQueue<String> queue;

  /// The smallest that the heap has been since the last collection.
  private long floor = Long.MAX_VALUE;

  GarbageLimit(Timers timers) {
    this(timers, Runtime.getRuntime()::totalMemory, System::gc);
  }

  GarbageLimit(Timers timers, LongSupplier heap, Runnable collect) {
    this.heap = heap;
    this.collect = collect;
    this.queue = new WorkQueue<>("garbage limit", timers);
  }

  @Override
  public void start() {
    queue.addAfter("heap", INTERVAL);
    queue.serve(1, _ -> look());
  }

  /// Collects at each doubling, so a heap that really grows is collected seldom.
  Next look() {
    long now = heap.getAsLong();
    floor = Math.min(floor, now);
    if (now / 2 >= floor) {
      collect.run();
      floor = heap.getAsLong();
    }
    return Next.after(INTERVAL);
  }

  @Override
  public void close() {
    queue.close();
  }
}
