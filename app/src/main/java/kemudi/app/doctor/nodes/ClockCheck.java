package kemudi.app.doctor.nodes;

import java.time.Duration;
import java.time.Instant;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;
import kemudi.model.api.core.Node;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.ClockProbe;

/// Whether a node's agent answers, and agrees with this machine about the time.
record ClockCheck(Sight sight, String name) implements Check {
  private static final Duration TOLERANCE = Duration.ofSeconds(30);

  @Override
  public String label() {
    return "clock";
  }

  @Override
  public Verdict examine() {
    if (!(new ReadyCheck(sight, name).examine() instanceof Verdict.Sound)) {
      return new Verdict.Skipped("the node is not ready");
    }
    Suspect suspect = Suspect.of(Node.TYPE, ObjectKey.cluster(name));
    Duration ahead;
    try {
      Instant there = sight.ask(name, new ClockProbe());
      ahead = Duration.between(sight.now(), there);
    } catch (Unseen e) {
      if (e.isForbidden()) {
        throw e;
      }
      return Verdict.broken(
          NodeCode.NODE_UNREACHABLE.at(
              suspect,
              "The server cannot reach the agent of node "
                  + name
                  + " on port "
                  + Ports.NODE_AGENT
                  + ": "
                  + e.getMessage(),
              "Run `kemudi doctor` on " + name + "."));
    }
    if (ahead.abs().compareTo(TOLERANCE) <= 0) {
      return new Verdict.Sound("agrees with this machine's");
    }
    return Verdict.broken(
        NodeCode.CLOCK_WRONG.at(
            suspect,
            "The clock of node %s is %d s %s this machine's, so certificates and tokens may seem invalid there."
                .formatted(
                    name, ahead.abs().toSeconds(), ahead.isNegative() ? "behind" : "ahead of"),
            "Run `timedatectl set-ntp true` on whichever of the two is wrong."));
  }
}
