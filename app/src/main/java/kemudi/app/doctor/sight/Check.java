package kemudi.app.doctor.sight;

import kemudi.app.doctor.report.Verdict;

/// One hop of a walk.
public interface Check {
  /// Names the hop to a reader, such as `readiness`.
  String label();

  /// May block, and may throw [Unseen].
  Verdict examine();
}
