package kemudi.app.doctor.login;

import kemudi.app.doctor.report.Finding;

/// A fault after which the way to the API cannot be followed further.
final class Unusable extends RuntimeException {
  private final transient Finding finding;

  Unusable(Finding finding) {
    super(finding.cause(), null, false, false);
    this.finding = finding;
  }

  Finding finding() {
    return finding;
  }
}
