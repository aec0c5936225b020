package kemudi.server.controllers.autoscaling;

import java.time.Instant;
import java.util.Map;

/// What was learned of one metric. Values are in thousandths.
sealed interface Reading {
  /// A value for each pod that has one, by name.
  record PerPod(Map<String, Value> values) implements Reading {}

  /// One value for the whole workload.
  record Total(long millis) implements Reading {}

  record Failed(String why) implements Reading {}

  /// One pod's value.
  ///
  /// @param since the start of the time that it was measured over
  record Value(long millis, Instant since) {}
}
