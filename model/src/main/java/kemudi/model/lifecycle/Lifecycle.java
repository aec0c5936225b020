package kemudi.model.lifecycle;

import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Starts components in order and stops them in reverse, so a start that fails half way still stops
/// what came before it.
public final class Lifecycle implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  private final Deque<AutoCloseable> started = new java.util.concurrent.ConcurrentLinkedDeque<>();

  public <C extends Component> C start(C component) {
    own(component).start();
    return component;
  }

  /// Closes something that needs no start, in its turn.
  public <C extends AutoCloseable> C own(C resource) {
    started.push(resource);
    return resource;
  }

  @Override
  public void close() {
    for (AutoCloseable part = started.poll(); part != null; part = started.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("{} did not stop cleanly", part.getClass().getSimpleName(), e);
      }
    }
  }
}
