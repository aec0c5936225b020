package kemudi.app.doctor.nodes;

import java.util.List;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Sight;

/// Everything that one node must do for its pods.
public final class NodeWalk {
  private NodeWalk() {}

  public static Trail of(Sight sight, String name) {
    return sight.walk(
        "node/" + name,
        List.of(
            new ReadyCheck(sight, name),
            new AddressCheck(sight, name),
            new ClockCheck(sight, name),
            new VitalsCheck(sight, name, "disks", Vitals::disks),
            new PressureCheck(sight, name),
            new VitalsCheck(sight, name, "certificates", Vitals::certificates),
            new VitalsCheck(sight, name, "ranges", Vitals::ranges),
            new VitalsCheck(sight, name, "connections", Vitals::connections)));
  }
}
