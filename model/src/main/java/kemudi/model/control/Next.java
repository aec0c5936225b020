package kemudi.model.control;

import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/// When a key should be reconciled again if nothing changes before then.
public record Next(Optional<Duration> delay) {
  public static final Next DONE = new Next(Optional.empty());

  public static Next after(Duration delay) {
    return new Next(Optional.of(delay));
  }

  /// The sooner of the two.
  public Next orSooner(Next other) {
    return new Next(
        Stream.concat(delay.stream(), other.delay.stream()).min(Comparator.naturalOrder()));
  }
}
