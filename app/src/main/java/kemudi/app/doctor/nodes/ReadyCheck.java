package kemudi.app.doctor.nodes;

import java.util.Optional;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.meta.Condition;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.StatusConditions;

/// Whether a node is registered and reports itself ready.
public record ReadyCheck(Sight sight, String name) implements Check {
  @Override
  public String label() {
    return "node";
  }

  @Override
  public Verdict examine() {
    Suspect suspect = Suspect.of(Node.TYPE, ObjectKey.cluster(name));
    Optional<Node> node = sight.find(Node.TYPE, ObjectKey.cluster(name));
    if (node.isEmpty()) {
      return Verdict.broken(
          NodeCode.NODE_MISSING.at(
              suspect,
              "No node is named " + name + ".",
              "See `kubectl get nodes`. To add that machine, run `kemudi token` on a server and `kemudi join` on it."));
    }
    if (StatusConditions.isTrue(node.get(), "Ready")) {
      return new Verdict.Sound(name + " is ready");
    }
    String why =
        StatusConditions.find(node.get(), "Ready")
            .map(Condition::message)
            .orElse("it has never reported");
    return Verdict.broken(
        NodeCode.NODE_NOT_READY.at(
            suspect,
            "Node " + name + " is not ready: " + why,
            "Run `kemudi doctor` on " + name + "."));
  }
}
