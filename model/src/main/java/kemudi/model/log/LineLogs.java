package kemudi.model.log;

import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/// Binds SLF4J to [LineLogger]. A program's own provider says how much to show.
public abstract class LineLogs implements SLF4JServiceProvider {
  private final Level own;
  private final Level libraries;

  /// Takes the least level to show of kemudi's events, and of those of its libraries.
  protected LineLogs(Level own, Level libraries) {
    this.own = own;
    this.libraries = libraries;
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return name -> new LineLogger(name, isOurs(name) ? own : libraries);
  }

  private static boolean isOurs(String name) {
    return name.startsWith("kemudi.") && !name.startsWith("kemudi.shaded.");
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
