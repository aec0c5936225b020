package kemudi.app.doctor.report;

import java.util.List;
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
