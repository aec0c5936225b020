package kemudi.node.pods.pressure;

import java.util.Optional;
import kemudi.model.settings.Threshold;

/// A level that is below its threshold.
record Shortage(Signal signal, Gauges.Level level, long threshold) {
  static Optional<Shortage> of(Signal signal, Threshold threshold, Gauges gauges) {
    return gauges.levels(signal).stream()
        .map(level -> new Shortage(signal, level, threshold.of(level.capacity())))
        .filter(each -> each.level().available() < each.threshold())
        .findFirst();
  }

  /// For the node's condition. It leaves the level out, so that the Node is not written each time.
  String description() {
    return "%s has less than %s of %s free, the threshold of the setting %s"
        .formatted(
            level.place(),
            signal.quantity(threshold),
            signal == Signal.DISK ? "disk space" : signal.resource,
            signal.setting().name());
  }
}
