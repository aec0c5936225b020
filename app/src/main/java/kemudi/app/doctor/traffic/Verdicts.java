package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;

/// Makes one verdict of those on each caller, pod or node of a hop.
final class Verdicts {
  private Verdicts() {}

  /// Judges the items side by side. One that cannot be seen hides no finding on another.
  static <T> Verdict onEach(Sight sight, List<? extends T> items, Function<T, Verdict> judge) {
    return worst(
        sight.each(
            items,
            (T item) -> {
              try {
                return judge.apply(item);
              } catch (Unseen e) {
                if (e.isForbidden()) {
                  throw e;
                }
                return new Verdict.Unknown(e.getMessage());
              }
            }));
  }

  static Verdict worst(List<Verdict> verdicts) {
    List<Finding> findings =
        verdicts.stream().flatMap(verdict -> findings(verdict).stream()).distinct().toList();
    if (!findings.isEmpty()) {
      return new Verdict.Broken(findings);
    }
    return Stream.of(
            Verdict.Unknown.class,
            Verdict.Underway.class,
            Verdict.Sound.class,
            Verdict.Skipped.class)
        .flatMap(kind -> verdicts.stream().filter(kind::isInstance))
        .findFirst()
        .orElse(new Verdict.Skipped("there is nothing to try"));
  }

  static List<Finding> findings(Verdict verdict) {
    return verdict instanceof Verdict.Broken(var findings) ? findings : List.of();
  }

  /// The verdict, but with these words if it is sound.
  static Verdict saying(String seen, Verdict verdict) {
    return verdict instanceof Verdict.Sound ? new Verdict.Sound(seen) : verdict;
  }

  /// For what only adds detail: one who may not see it is not left in doubt.
  static <T> T unlessForbidden(Supplier<T> look, T otherwise) {
    try {
      return look.get();
    } catch (Unseen e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return otherwise;
    }
  }

  /// A hop that takes rights to nodes. Without them, the real connection still tells whether all is
  /// well.
  record IfAllowed(Check check) implements Check {
    @Override
    public String label() {
      return check.label();
    }

    @Override
    public Verdict examine() {
      return unlessForbidden(check::examine, new Verdict.Skipped("you may not look at it"));
    }
  }
}
