package kemudi.node.ingress.plan;

import java.util.List;
import java.util.Map;
import java.util.Set;

/// All that a front door is told when it loads.
///
/// @param hosts the names and wildcards that have an owner
/// @param certificates a key and chain as PEM text for each host, and one for [Hosts#ANY]
/// @param authorities the text to use for each [Handling#authority] that can be read
public record Plan(
    Set<Integer> ports,
    Set<String> hosts,
    List<Backend> backends,
    Map<String, String> certificates,
    Map<String, String> authorities) {
  /// Leaves the keys out, so that they cannot reach a log.
  @Override
  public String toString() {
    return backends.size() + " sites on " + ports;
  }
}
