package kemudi.node.pods.pressure;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// Measures the machine. Tests have a fake.
public interface Gauges {
  /// How much there is of something.
  ///
  /// @param place the folder whose disk is meant, or "the machine"
  record Level(long available, long capacity, String place) {}

  /// One level for each disk that matters, or for the machine; none if it cannot be told.
  List<Level> levels(Signal signal);

  /// The bytes or inodes that each of these folders takes, leaving out those that are missing.
  Map<Path, Long> sizes(Signal signal, List<Path> folders);
}
