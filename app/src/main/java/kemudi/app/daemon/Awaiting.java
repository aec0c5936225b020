package kemudi.app.daemon;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// Waits for one object to reach a state, with a watch and no polling.
public final class Awaiting {
  /// An obstacle that passes sooner than this is not worth a line.
  private static final Duration NOTICEABLE = Duration.ofSeconds(2);

  private Awaiting() {}

  /// Returns nothing once `obstacle` finds nothing, or else the obstacle that was left when
  /// patience ran out. `slow` hears of each one that lasts.
  public static <T extends Resource<T>> Optional<String> until(
      Client client,
      ResourceType<T> type,
      ObjectKey key,
      Function<T, Optional<String>> obstacle,
      Consumer<String> slow,
      Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    Semaphore changes = new Semaphore(0);
    try (Informer<T> informer =
        new Informer<>(
            client, type, Query.in(key.namespace()).withField("metadata.name", key.name()))) {
      informer.onChange(_ -> changes.release());
      informer.start();
      String told = "";
      while (true) {
        Optional<String> now =
            informer.find(key).map(obstacle).orElse(Optional.of("it does not exist yet"));
        if (now.isEmpty() || System.nanoTime() - deadline >= 0) {
          return now;
        }
        if (!changes.tryAcquire(
                Math.min(NOTICEABLE.toNanos(), deadline - System.nanoTime()), TimeUnit.NANOSECONDS)
            && !now.get().equals(told)) {
          told = now.get();
          slow.accept(told);
        }
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }
}
