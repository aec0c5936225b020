package kemudi.app.doctor.report;

import java.util.List;
import java.util.Locale;

/// One kind of fault. Each package of checks has an enum of them, and docs/troubleshooting.md
/// explains them all.
public interface Code {
  /// The enum constant's name.
  String name();

  Hop hop();

  /// What scripts match, such as `node-not-ready`.
  default String text() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  default Finding at(Suspect object, String cause, String fix) {
    return new Finding(this, object, cause, fix, List.of());
  }
}
