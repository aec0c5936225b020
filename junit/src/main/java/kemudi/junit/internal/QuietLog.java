package kemudi.junit.internal;

import java.util.Locale;
import kemudi.model.log.LineLogs;
import org.slf4j.event.Level;

/// The log of the jar's own copy of SLF4J, which the user's logging neither sees nor configures. It
/// shows errors alone, unless the system property `kemudi.log` is `warn`, `info` or `debug`.
public final class QuietLog extends LineLogs {
  public QuietLog() {
    super(wanted(), Level.ERROR);
  }

  private static Level wanted() {
    return switch (System.getProperty("kemudi.log", "").toLowerCase(Locale.ROOT)) {
      case "debug" -> Level.DEBUG;
      case "info" -> Level.INFO;
      case "warn" -> Level.WARN;
      default -> Level.ERROR;
    };
  }
}
