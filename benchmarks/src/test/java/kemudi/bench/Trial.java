package kemudi.bench;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import kemudi.e2e.harness.Testnet;

/// One run of a heat: what was asked of it, and where its figures go.
///
/// @param hosts the throwaway hosts that it asked for, if any
/// @param sizes in place of a growth heat's own, unless empty
record Trial(
    Optional<Testnet> hosts, List<Integer> sizes, Duration length, Consumer<Figure> figures) {
  Testnet testnet() {
    return hosts.orElseThrow();
  }

  List<Integer> sizesOr(Integer... usual) {
    return sizes.isEmpty() ? List.of(usual) : sizes;
  }

  void report(String name, double value, String unit) {
    figures.accept(new Figure(name, value, unit));
  }

  /// The same, for a run whose figures do not count.
  Trial silent() {
    return new Trial(hosts, sizes, length, _ -> {});
  }
}
