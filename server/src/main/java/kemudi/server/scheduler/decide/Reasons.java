package kemudi.server.scheduler.decide;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Sums up why nodes were refused, in the form that people search the web for.
final class Reasons {
  private Reasons() {}

  static String summary(Snapshot cluster, List<String> reasons) {
    Map<String, Integer> counts = new HashMap<>();
    reasons.forEach(reason -> counts.merge(reason, 1, Integer::sum));
    return counts.entrySet().stream()
        .map(count -> count.getValue() + " " + count.getKey())
        .sorted()
        .collect(joining(", ", "0/" + cluster.hosts().size() + " nodes are available: ", "."));
  }
}
