package kemudi.app.log;

import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/// Binds SLF4J to [LineLogger]. `KEMUDI_LOG=debug` shows kemudi's own debug events too.
public final class LogProvider implements SLF4JServiceProvider {
  private final Level own = "debug".equals(System.getenv("KEMUDI_LOG")) ? Level.DEBUG : Level.INFO;

  @Override
  public ILoggerFactory getLoggerFactory() {
    return name -> new LineLogger(name, name.startsWith("kemudi.") ? own : Level.WARN);
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return new BasicMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0.99";
  }

  @Override
  public void initialize() {}
}
