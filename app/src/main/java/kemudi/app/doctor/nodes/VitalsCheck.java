package kemudi.app.doctor.nodes;

import java.util.function.Function;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;
import kemudi.model.probe.ClockProbe;
import kemudi.model.probe.HostProbe;

/// One of a node's [Vitals], as its agent reports them.
record VitalsCheck(Sight sight, String name, String label, Function<Vitals, Verdict> judge)
    implements Check {
  @Override
  public Verdict examine() {
    if (!(new ReadyCheck(sight, name).examine() instanceof Verdict.Sound)) {
      return new Verdict.Skipped("the node is not ready");
    }
    try {
      return judge.apply(new Vitals(name, sight.ask(name, new HostProbe())));
    } catch (Unseen e) {
      if (Sight.ifSeen(() -> sight.ask(name, new ClockProbe())).isPresent() || e.isForbidden()) {
        throw e;
      }
      return new Verdict.Skipped("its agent does not answer");
    }
  }
}
