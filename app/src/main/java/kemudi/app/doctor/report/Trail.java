package kemudi.app.doctor.report;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// One path as it was walked.
///
/// @param title such as `pod/client to service/shop`
public record Trail(String title, List<Step> steps) {
  /// One hop, labelled for a reader, such as `readiness`.
  public record Step(String label, Verdict verdict) {}

  /// In the order of the path.
  public List<Finding> findings() {
    return steps.stream()
        .flatMap(
            step ->
                step.verdict() instanceof Verdict.Broken(var findings)
                    ? findings.stream()
                    : Stream.<Finding>empty())
        .toList();
  }

  /// The same, with these as effects of its first finding whose code could be to blame for them.
  public Trail explaining(List<Finding> effects, Predicate<Code> blamed) {
    Optional<Finding> cause =
        findings().stream().filter(found -> blamed.test(found.code())).findFirst();
    UnaryOperator<Finding> extended =
        found ->
            cause.equals(Optional.of(found))
                ? effects.stream().reduce(found, Finding::causing)
                : found;
    return new Trail(
        title,
        steps.stream()
            .map(
                step ->
                    step.verdict() instanceof Verdict.Broken(var findings)
                        ? new Step(
                            step.label(),
                            new Verdict.Broken(findings.stream().map(extended).toList()))
                        : step)
            .toList());
  }

  /// Why each hop that could not be judged could not.
  public List<String> doubts() {
    return steps.stream()
        .flatMap(
            step ->
                step.verdict() instanceof Verdict.Unknown(var why)
                    ? Stream.of(why)
                    : Stream.<String>empty())
        .toList();
  }
}
