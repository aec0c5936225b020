package kemudi.server.controllers.ownership;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/// Makes many writes side by side, so that they share the store's commits.
public final class Batches {
  private static final int LARGEST = 64;

  private Batches() {}

  /// Works in batches of 1, 2, 4 and so on, and throws after the first batch with a failure. So a
  /// quota or a bad template costs one refusal, and not one for each replica.
  public static <T> void slowStart(List<T> items, Consumer<T> write) {
    run(items, 1, write);
  }

  /// Works in full batches from the start, and throws after the first batch with a failure.
  public static <T> void atOnce(List<T> items, Consumer<T> write) {
    run(items, LARGEST, write);
  }

  private static <T> void run(List<T> items, int firstSize, Consumer<T> write) {
    int from = 0;
    for (int size = firstSize; from < items.size(); size = Math.min(2 * size, LARGEST)) {
      List<T> batch = items.subList(from, Math.min(from + size, items.size()));
      if (batch.size() == 1) {
        write.accept(batch.getFirst());
      } else {
        together(batch, write);
      }
      from += batch.size();
    }
  }

  private static <T> void together(List<T> batch, Consumer<T> write) {
    List<Future<?>> writes = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      batch.forEach(item -> writes.add(threads.submit(() -> write.accept(item))));
    }
    for (Future<?> done : writes) {
      if (done.state() == Future.State.FAILED) {
        throw done.exceptionNow() instanceof RuntimeException failure
            ? failure
            : new IllegalStateException(done.exceptionNow());
      }
    }
  }
}
