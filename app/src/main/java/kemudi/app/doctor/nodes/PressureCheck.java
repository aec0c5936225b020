package kemudi.app.doctor.nodes;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.StatusConditions;

/// Whether a node says that it is short of something. Being cordoned is someone's choice.
record PressureCheck(Sight sight, String name) implements Check {
  private static final Map<String, String> RELIEF =
      Map.of(
          "MemoryPressure",
              "See what takes the memory of %s with `kubectl top pods -A` and `top`, and set limits or add memory.",
          "DiskPressure",
              "Free space or inodes on the data disk of %s, or lower the setting eviction-disk.",
          "PIDPressure",
              "Find what starts so many processes on %s with `ps -eLf`, or raise kernel.pid_max.");

  @Override
  public String label() {
    return "room";
  }

  @Override
  public Verdict examine() {
    Optional<Node> node = sight.find(Node.TYPE, ObjectKey.cluster(name));
    if (node.isEmpty() || StatusConditions.status(node.get(), "Ready").equals("Unknown")) {
      return new Verdict.Skipped("the node does not report");
    }
    return Verdict.of(
        node.get().status().conditions().stream()
            .filter(
                condition ->
                    RELIEF.containsKey(condition.type()) && condition.status().equals("True"))
            .map(
                condition ->
                    NodeCode.NODE_PRESSURE.at(
                        Suspect.of(node.get()),
                        "Node %s has %s, so it evicts pods and takes no new ones: %s"
                            .formatted(name, condition.type(), condition.message()),
                        requireNonNull(RELIEF.get(condition.type())).formatted(name)))
            .toList(),
        node.get().spec().unschedulable()
            ? "enough, but it is cordoned"
            : "enough memory, disk and process ids");
  }
}
