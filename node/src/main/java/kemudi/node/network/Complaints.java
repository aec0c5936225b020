package kemudi.node.network;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.lifecycle.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs chores that are repeated in every round, and logs each one's failure once, not each time.
final class Complaints {
  private static final Logger LOG = LoggerFactory.getLogger(Complaints.class);

  /// Work that may fail for reasons outside the daemon.
  @FunctionalInterface
  interface Chore {
    void run() throws IOException;
  }

  private final Map<String, String> last = new ConcurrentHashMap<>();

  /// Runs a chore. `what` completes "could not".
  void attempt(String what, Chore chore) {
    try {
      chore.run();
      last.remove(what);
    } catch (IOException | UncheckedIOException | Problem e) {
      String why = String.valueOf(e.getMessage());
      if (!why.equals(last.put(what, why))) {
        LOG.warn("could not {}, and will keep trying: {}", what, why);
      }
    }
  }
}
