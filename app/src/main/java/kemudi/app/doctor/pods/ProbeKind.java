package kemudi.app.doctor.pods;

import java.util.Locale;
import kemudi.model.api.core.Probe;

/// The three probes that a container can have.
enum ProbeKind {
  STARTUP,
  READINESS,
  LIVENESS;

  /// Empty if it has none.
  Probe of(Part part) {
    return new Probe(part.spec().json().object(this + "Probe"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
