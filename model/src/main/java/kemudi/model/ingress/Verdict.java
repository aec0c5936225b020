package kemudi.model.ingress;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// What the front door makes of one Ingress or Route.
///
/// @param refusal why none of it is served
/// @param warnings the parts of it that have no effect
public record Verdict(Optional<Finding> refusal, List<Finding> warnings) {
  /// A reason for a condition or an Event, and a message with the cause and the next step.
  public record Finding(String reason, String message) {}

  /// The refusal and the warnings.
  public List<Finding> findings() {
    return Stream.concat(refusal.stream(), warnings.stream()).toList();
  }
}
