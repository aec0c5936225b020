package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.function.Supplier;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;

/// Whether the ways between nodes that the request takes are open.
record CrossingCheck(Sight sight, Supplier<List<Leg>> legs) implements Check {
  @Override
  public String label() {
    return "between nodes";
  }

  @Override
  public Verdict examine() {
    List<WayCheck> ways =
        legs.get().stream()
            .filter(Leg::crossesNodes)
            .map(leg -> WayCheck.between(sight, leg.caller().node(), leg.backend().node()))
            .distinct()
            .toList();
    return ways.isEmpty()
        ? new Verdict.Skipped("it does not cross between nodes")
        : Verdicts.onEach(sight, ways, WayCheck::examine);
  }
}
