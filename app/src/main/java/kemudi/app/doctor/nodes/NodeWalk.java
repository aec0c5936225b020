package kemudi.app.doctor.nodes;

import java.util.List;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Sight;

/// Everything that one node must do for its pods.
public final class NodeWalk {
  private NodeWalk() {}

  public static Trail of(Sight sight, String name) {
    return sight.walk(
        "node/" + name, List.of(new ReadyCheck(sight, name), new ClockCheck(sight, name)));
  }
}
