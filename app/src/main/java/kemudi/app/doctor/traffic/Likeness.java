package kemudi.app.doctor.traffic;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Spelling;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;

/// Finds what a mistyped name or selector was meant to be.
final class Likeness {
  private static final int SLIP = 2;

  /// Labels that differ between the pods of one workload, or between its revisions.
  private static final Set<String> PASSING =
      Set.of(
          "pod-template-hash",
          "controller-revision-hash",
          "pod-template-generation",
          "statefulset.kubernetes.io/pod-name",
          "apps.kubernetes.io/pod-index");

  private Likeness() {}

  static Map<String, String> lasting(Map<String, String> labels) {
    Map<String, String> kept = new TreeMap<>(labels);
    kept.keySet().removeAll(PASSING);
    return kept;
  }

  static Optional<String> nearest(String wanted, Stream<String> present) {
    return present
        .filter(name -> isLike(wanted, name))
        .min(Comparator.comparingInt(name -> Spelling.distance(wanted, name)));
  }

  /// A selector that takes some pod, and how well that pod fits what was written.
  record Guess(Pod pod, Map<String, String> selector, int fit) {}

  /// Nothing if no pod is like what the Service asks for, or is named after it.
  static Optional<Guess> meantBy(Service service, List<Pod> pods) {
    return pods.stream()
        .map(pod -> guess(service, pod))
        .filter(guess -> guess.fit() > 0 && !guess.selector().isEmpty())
        .max(Comparator.comparingInt(Guess::fit));
  }

  private static Guess guess(Service service, Pod pod) {
    Map<String, String> labels = lasting(pod.labels());
    Map<String, String> selector = new TreeMap<>();
    int fit = (pod.name() + "-").startsWith(service.name() + "-") ? 2 : 0;
    for (Map.Entry<String, String> term : service.spec().selector().entrySet()) {
      Optional<Map.Entry<String, String>> best =
          labels.entrySet().stream()
              .filter(label -> fit(term, label) > 0 || label.getKey().equals(term.getKey()))
              .max(Comparator.comparingInt(label -> fit(term, label)));
      if (best.isPresent()) {
        selector.put(best.get().getKey(), best.get().getValue());
        fit += fit(term, best.get());
      }
    }
    return new Guess(pod, selector.isEmpty() ? labels : selector, fit);
  }

  private static int fit(Map.Entry<String, String> term, Map.Entry<String, String> label) {
    boolean sameKey = term.getKey().equals(label.getKey());
    if (term.getValue().equals(label.getValue())) {
      return sameKey ? 4 : 3;
    }
    return sameKey && isLike(term.getValue(), label.getValue()) ? 2 : 0;
  }

  private static boolean isLike(String one, String other) {
    int shorter = Math.min(one.length(), other.length());
    return Spelling.distance(one, other) <= Math.min(SLIP, (shorter + 1) / 3)
        || (shorter > 2 && (one.contains(other) || other.contains(one)));
  }
}
