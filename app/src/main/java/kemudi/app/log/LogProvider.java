package kemudi.app.log;

import kemudi.model.log.LineLogs;
import org.slf4j.event.Level;

/// The daemon's log. `KEMUDI_LOG=debug` shows kemudi's own debug events too.
public final class LogProvider extends LineLogs {
  public LogProvider() {
    super("debug".equals(System.getenv("KEMUDI_LOG")) ? Level.DEBUG : Level.INFO, Level.WARN);
  }
}
