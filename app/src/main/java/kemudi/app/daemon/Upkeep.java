package kemudi.app.daemon;

import java.time.Duration;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;

/// Repeats a look at the machine's addresses and certificates. Java has no event for the first, and
/// the look is a few system calls.
final class Upkeep implements Component {
  private final WorkQueue<String> queue;
  private final Duration every;
  private final Runnable look;

  Upkeep(Timers timers, Duration every, Runnable look) {
    this.queue = new WorkQueue<>("upkeep", timers);
    this.every = every;
    this.look = look;
  }

  @Override
  public void start() {
    queue.addAfter("addresses", every);
    queue.serve(
        1,
        _ -> {
          look.run();
          return Next.after(every);
        });
  }

  /// Has the next look come now.
  void hurry() {
    queue.add("addresses");
  }

  @Override
  public void close() {
    queue.close();
  }
}
