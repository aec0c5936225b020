package kemudi.node.pods.plan;

import java.util.Optional;

/// What a node wants back from a pod.
///
/// @param remains whether the containers and logs of a pod that has ended are to go
public record Reclaim(Optional<Eviction> eviction, boolean remains) {
  public static final Reclaim NOTHING = new Reclaim(Optional.empty(), false);

  /// The order to end a pod at once.
  ///
  /// @param disruption whether the node's shortage is the cause, and not a limit of the pod's own
  public record Eviction(String message, boolean disruption) {
    public static final String REASON = "Evicted";
  }
}
