package kemudi.app.doctor.report;

import java.util.List;

/// What one check concludes.
public sealed interface Verdict {
  /// All is well, with a few words on what is there, such as `2 of 2 ready`
  record Sound(String seen) implements Verdict {}

  /// Not there yet, and nothing says that it will not get there: no alarm.
  record Underway(String what) implements Verdict {}

  /// It cannot be judged until an earlier hop is mended, or the path does not pass it.
  record Skipped(String why) implements Verdict {}

  /// The caller may not look, or something did not answer.
  record Unknown(String why) implements Verdict {}

  /// At least one fault.
  record Broken(List<Finding> findings) implements Verdict {}

  static Verdict broken(Finding finding) {
    return new Broken(List.of(finding));
  }

  /// Sound unless there are findings.
  static Verdict of(List<Finding> findings, String seen) {
    return findings.isEmpty() ? new Sound(seen) : new Broken(findings);
  }
}
