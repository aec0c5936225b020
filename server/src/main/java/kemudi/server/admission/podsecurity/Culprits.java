package kemudi.server.admission.podsecurity;

import java.util.List;
import java.util.SortedSet;

/// The parts of a pod that set what they may not.
///
/// @param values what they set, sorted
record Culprits(boolean pod, List<String> containers, SortedSet<String> values) {
  boolean isEmpty() {
    return !pod && containers.isEmpty();
  }

  /// Such as `pod and containers "a", "b"`.
  @Override
  public String toString() {
    String named = Breach.counted("container", containers);
    return !pod ? named : containers.isEmpty() ? "pod" : "pod and " + named;
  }
}
