package kemudi.server.controllers.autoscaling;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;

/// What one pass over an autoscaler decides.
///
/// @param scaler with the status to write
/// @param past what to remember for the next pass
record ScalePlan(
    HorizontalPodAutoscaler scaler, Optional<Rescale> rescale, List<Warning> warnings, Past past) {
  record Rescale(int replicas, String why) {}

  record Warning(String reason, String message) {}
}
