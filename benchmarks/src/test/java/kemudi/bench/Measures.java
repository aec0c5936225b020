package kemudi.bench;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import kemudi.model.lifecycle.Stopped;

/// Stopwatches, waits and arithmetic.
final class Measures {
  private static final Duration PATIENCE = Duration.ofMinutes(15);

  private Measures() {}

  static double seconds(Runnable work) {
    long began = System.nanoTime();
    work.run();
    return (System.nanoTime() - began) / 1e9;
  }

  /// The value that this share of the turns does not exceed.
  static double percentile(double share, int turns, IntToDoubleFunction turn) {
    double[] values = IntStream.range(0, turns).mapToDouble(turn).sorted().toArray();
    return values[(int) Math.ceil(share * turns) - 1];
  }

  static double median(int turns, IntToDoubleFunction turn) {
    return percentile(0.5, turns, turn);
  }

  /// The median, with pauses of uneven length so that no turn locks on to a cycle of one second.
  static double pacedMedian(int turns, IntToDoubleFunction turn) {
    return median(
        turns,
        number -> {
          pause(Duration.ofMillis(1100 + number * 370L % 1000));
          return turn.applyAsDouble(number);
        });
  }

  static void pause(Duration length) {
    try {
      Thread.sleep(length);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  static void until(String what, Duration interval, BooleanSupplier done) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("Gave up waiting for " + what);
      }
      pause(interval);
    }
  }

  /// Runs the turns from `from` to before `to`, 16 at a time.
  static void together(int from, int to, IntConsumer turn) {
    try (ExecutorService pool = Executors.newFixedThreadPool(16, Thread.ofVirtual().factory())) {
      IntStream.range(from, to)
          .mapToObj(number -> CompletableFuture.runAsync(() -> turn.accept(number), pool))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  /// The first group of a pattern in what a program printed.
  static double number(String text, String pattern) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    if (!found.find()) {
      throw new IllegalStateException("Found no " + pattern + " in: " + text);
    }
    return Double.parseDouble(found.group(1));
  }
}
