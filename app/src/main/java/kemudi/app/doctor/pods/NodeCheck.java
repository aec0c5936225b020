package kemudi.app.doctor.pods;

import java.util.Optional;
import kemudi.app.doctor.nodes.ReadyCheck;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;

/// Whether the pod's node is there to run it.
record NodeCheck(Patient patient) implements Check {
  @Override
  public String label() {
    return "node";
  }

  @Override
  public Verdict examine() {
    Optional<Verdict> verdict =
        Sight.ifSeen(new ReadyCheck(patient.sight(), patient.node())::examine);
    if (verdict.isEmpty()) {
      return new Verdict.Skipped("you may not read nodes");
    }
    return verdict.get() instanceof Verdict.Broken(var findings)
        ? Verdict.broken(
            findings
                .getFirst()
                .causing(
                    patient.finding(
                        PodCode.NODE_UNFIT,
                        "It is bound to that node, so its status may be out of date.",
                        "Mend node/" + patient.node() + ".")))
        : verdict.get();
  }
}
