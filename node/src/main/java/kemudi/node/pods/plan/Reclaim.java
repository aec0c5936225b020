package kemudi.node.pods.plan;

import java.time.Duration;
import java.util.Optional;

/// What a node wants back from a pod.
///
/// @param remains whether the containers and logs of a pod that has ended are to go
/// @param shutdown whether the machine is shutting down, so that nothing of the pod is to run
public record Reclaim(Optional<Eviction> eviction, boolean remains, boolean shutdown) {
  public static final Reclaim NOTHING = new Reclaim(Optional.empty(), false, false);

  /// The most that a pod's grace period may hold up a shutdown.
  public static final Duration SHUTDOWN_GRACE = Duration.ofMinutes(5);

  public Reclaim evicting(Eviction order) {
    return new Reclaim(eviction.or(() -> Optional.of(order)), remains, shutdown);
  }

  public Reclaim shedding() {
    return new Reclaim(eviction, true, shutdown);
  }

  public Reclaim shuttingDown() {
    return new Reclaim(eviction, remains, true);
  }

  /// The order to end a pod at once.
  ///
  /// @param disruption whether the node's shortage is the cause, and not a limit of the pod's own
  public record Eviction(String message, boolean disruption) {
    public static final String REASON = "Evicted";
  }
}
