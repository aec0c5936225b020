package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.probe.Dock;

/// Whether a node's kernel would carry the calls that all pods make, whatever runs there now.
record NodeRulesCheck(Sight sight, Caller.OnNode node) implements Check {
  private static final int SOME_PORT = 8080;

  @Override
  public String label() {
    return "rules";
  }

  @Override
  public Verdict examine() {
    List<Finding> drops = new ArrayList<>();
    WayCheck.member(sight, node.node())
        .map(FirewallCheck::somePod)
        .ifPresent(
            pod -> {
              drops.addAll(
                  FirewallCheck.forPods(
                      sight, node.node(), new Dock(pod.plus(-1), "TCP", SOME_PORT)));
              drops.addAll(new ClusterDnsCheck(sight, node).drops(pod, "the DNS lookups of pods"));
            });
    return Verdicts.worst(List.of(RulesCheck.basics(sight, node.node()), Verdict.of(drops, "")));
  }
}
