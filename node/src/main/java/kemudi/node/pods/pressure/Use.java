package kemudi.node.pods.pressure;

import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;

/// How much of one thing a pod uses.
///
/// @param containers by name; on disk, each one's own files and logs
/// @param volumes by name, its `emptyDir` volumes on disk
record Use(Pod pod, long total, Map<String, Long> containers, Map<String, Long> volumes) {
  static Use of(Pod pod, long total) {
    return new Use(pod, total, Map.of(), Map.of());
  }

  static Use onDisk(Pod pod, Map<String, Long> containers, Map<String, Long> volumes) {
    long total =
        Stream.concat(containers.values().stream(), volumes.values().stream())
            .mapToLong(Long::longValue)
            .sum();
    return new Use(pod, total, containers, volumes);
  }
}
