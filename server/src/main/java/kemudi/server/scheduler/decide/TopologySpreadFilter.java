package kemudi.server.scheduler.decide;

import java.util.List;
import java.util.Optional;

/// Holds a pod to its `DoNotSchedule` spread constraints.
final class TopologySpreadFilter implements Filter {
  private static final String SKEWED = "node(s) didn't match pod topology spread constraints";

  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    List<Spread> spreads = Spread.of(pod.pod(), "DoNotSchedule", cluster);
    return host -> {
      for (Spread spread : spreads) {
        Optional<Integer> present = spread.around(host);
        if (present.isEmpty()) {
          return List.of(SKEWED + " (missing required label)");
        }
        if (present.get() + (spread.selectsItself() ? 1 : 0) - spread.floor()
            > spread.constraint().maxSkew()) {
          return List.of(SKEWED);
        }
      }
      return List.of();
    };
  }

  @Override
  public boolean yieldsToPreemption() {
    return true;
  }
}
