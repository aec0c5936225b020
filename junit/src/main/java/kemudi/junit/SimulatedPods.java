package kemudi.junit;

import java.util.function.Predicate;
import kemudi.model.api.core.Pod;
import kemudi.node.simulated.Conduct;
import kemudi.node.simulated.SimulatedNodes;
import org.jspecify.annotations.Nullable;

/// Some pods on simulated nodes, to be told what their containers do.
///
/// What they are told holds for containers that run now and for those that start later, until they
/// are told otherwise. The rest is the real node's work: restart policies, back-off, conditions and
/// events. Untold, init containers and those of a Job exit with 0, and all others run and are
/// ready.
public final class SimulatedPods {
  private final SimulatedNodes nodes;
  private final Predicate<Pod> pods;
  private final @Nullable String container;

  SimulatedPods(SimulatedNodes nodes, Predicate<Pod> pods) {
    this(nodes, pods, null);
  }

  private SimulatedPods(SimulatedNodes nodes, Predicate<Pod> pods, @Nullable String container) {
    this.nodes = nodes;
    this.pods = pods;
    this.container = container;
  }

  /// Only their container or init container of this name, in place of all their main containers.
  public SimulatedPods container(String name) {
    return new SimulatedPods(nodes, pods, name);
  }

  /// They run, and are ready.
  public void run() {
    tell(Conduct.RUNS);
  }

  /// They run, but are not ready.
  public void runUnready() {
    tell(Conduct.UNREADY);
  }

  /// They exit with this code, and again after each restart. Any code but 0 is a failure.
  public void exit(int code) {
    if (code < 0 || code > 255) {
      throw new IllegalArgumentException("An exit code is from 0 to 255, not " + code);
    }
    tell(Conduct.exits(code));
  }

  private void tell(Conduct conduct) {
    if (container == null) {
      nodes.tell(pods, conduct);
    } else {
      nodes.tell(pods, container, conduct);
    }
  }
}
