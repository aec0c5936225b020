package kemudi.e2e.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/// Waits for assertions to hold.
public final class Eventually {
  private Eventually() {}

  public static void eventually(ThrowingRunnable assertions) {
    eventually(Duration.ofSeconds(60), assertions);
  }

  public static void eventually(Duration limit, ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(limit)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(assertions);
  }
}
