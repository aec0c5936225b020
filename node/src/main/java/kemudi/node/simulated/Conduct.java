package kemudi.node.simulated;

import java.time.Duration;

/// What a simulated container does.
public sealed interface Conduct {
  /// It runs until it is stopped, and passes its probes.
  Conduct RUNS = new Runs(true);

  /// It runs, but is not ready, whether or not it has a readiness probe.
  Conduct UNREADY = new Runs(false);

  /// It exits with 0 at once.
  Conduct SUCCEEDS = exits(0);

  /// It exits with this code at once, and again after each restart.
  static Conduct exits(int code) {
    return new Exits(code, Duration.ZERO);
  }

  record Runs(boolean ready) implements Conduct {}

  /// It exits with a code, after it has run for a while.
  record Exits(int code, Duration after) implements Conduct {}
}
