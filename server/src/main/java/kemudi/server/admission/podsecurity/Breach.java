package kemudi.server.admission.podsecurity;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Optional;

/// One control of a standard that a pod does not meet.
record Breach(String reason, String detail) {
  /// A breach, unless there is nobody to blame.
  static Optional<Breach> by(Culprits culprits, String reason, String deed) {
    return culprits.isEmpty()
        ? Optional.empty()
        : Optional.of(new Breach(reason, culprits + " " + deed));
  }

  /// `thing "a"`, or `things "a", "b"`.
  static String counted(String noun, Collection<String> names) {
    return plural(noun, names.size()) + " " + quoted(names);
  }

  static String plural(String noun, int count) {
    return count == 1 ? noun : noun + "s";
  }

  static String uses(int users) {
    return users == 1 ? "uses" : "use";
  }

  static String quoted(Collection<String> words) {
    return words.stream().map(word -> "\"" + word + "\"").collect(joining(", "));
  }

  @Override
  public String toString() {
    return reason + " (" + detail + ")";
  }
}
