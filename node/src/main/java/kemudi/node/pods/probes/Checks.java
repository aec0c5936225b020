package kemudi.node.pods.probes;

import java.time.Duration;
import kemudi.model.api.core.LifecycleHandler;
import kemudi.model.api.core.Probe;

/// The ways of asking a container something.
public interface Checks {
  /// Runs the action of a probe. A hook's `exec` and `httpGet` have the same form.
  Finding run(Probe action, Target target, Duration timeout);

  /// Runs a hook. It is what it does that counts, so an HTTP hook passes with any status.
  Finding hook(LifecycleHandler hook, Target target, Duration timeout) throws InterruptedException;

  /// Whether a container counts as unready whatever its probes find, and even if it has none.
  default boolean holdsBack(String containerId) {
    return false;
  }
}
