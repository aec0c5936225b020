package kemudi.app.doctor.pods;

import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.nodes.ReadyCheck;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.object.ObjectKey;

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
    if (isMisaddressed()) {
      return Verdict.broken(
          patient.finding(
              PodCode.NO_NODE_MATCHES,
              "The pod's nodeName is %s, but the nodes are %s. Name one of them, or let the pod go anywhere."
                  .formatted(
                      patient.node(),
                      Words.list(
                          Sight.ifSeen(() -> patient.sight().names(Node.TYPE, ""))
                              .orElse(List.of("others")))),
              patient.workload().patch(Patches.without("nodeName"))));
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

  /// A pod that a scheduler or a node has ever handled has conditions.
  private boolean isMisaddressed() {
    return patient.pod().status().conditions().isEmpty()
        && patient.sight().find(Node.TYPE, ObjectKey.cluster(patient.node())).isEmpty();
  }
}
