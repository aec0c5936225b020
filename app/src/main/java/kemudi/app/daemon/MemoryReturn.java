package kemudi.app.daemon;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;

/// Gives the heap that a burst of work took back to the system, once the burst is over.
///
/// The serial collector shrinks the heap only in a full collection, and a daemon at rest would not
/// need one for days.
final class MemoryReturn implements Component {
  static final Duration INTERVAL = Duration.ofSeconds(15);

  /// No more CPU time than this in an interval is rest.
  private static final Duration REST = INTERVAL.dividedBy(20);

  /// The CPU time of the least work that is worth the pause of a collection.
  private static final Duration BURST = Duration.ofSeconds(2);

  /// What the process has used so far, and the bytes that its heap takes now.
  record Usage(Duration cpu, long heap) {
    static Usage ofThisProcess() {
      return new Usage(
          ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO),
          Runtime.getRuntime().totalMemory());
    }
  }

  private final Supplier<Usage> usage;
  private final Runnable collect;
  private final WorkQueue<String> queue;
  private Optional<Usage> last = Optional.empty();
  private long smallestHeap = Long.MAX_VALUE;
  private Duration work = Duration.ZERO;

  MemoryReturn(Timers timers) {
    this(timers, Usage::ofThisProcess, System::gc);
  }

  MemoryReturn(Timers timers, Supplier<Usage> usage, Runnable collect) {
    this.usage = usage;
    this.collect = collect;
    this.queue = new WorkQueue<>("memory return", timers);
  }

  @Override
  public void start() {
    smallestHeap = usage.get().heap();
    queue.addAfter("heap", INTERVAL);
    queue.serve(1, _ -> look());
  }

  /// The first look only takes a reading, so that the start does not count as a burst.
  Next look() {
    Usage now = usage.get();
    Duration spent = now.cpu().minus(last.orElse(now).cpu());
    smallestHeap = Math.min(smallestHeap, now.heap());
    last = Optional.of(now);
    if (spent.compareTo(REST) > 0) {
      work = work.plus(spent);
    } else if (work.compareTo(BURST) >= 0 && now.heap() > smallestHeap) {
      collect.run();
      work = Duration.ZERO;
      last = Optional.of(usage.get()); // or a long collection would call for the next
    }
    return Next.after(INTERVAL);
  }

  @Override
  public void close() {
    queue.close();
  }
}
