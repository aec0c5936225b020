package kemudi.server.scheduler.decide;

import java.util.List;

/// Rules out nodes on which a pod cannot run.
interface Filter {
  /// Says why a node will not do, in upstream's words. No reason means that it will.
  @FunctionalInterface
  interface Check {
    List<String> objections(Host host);
  }

  /// Does once, for one pod, the work that is the same for all nodes.
  Check prepare(Tenant pod, Snapshot cluster);

  /// Whether removing pods from a node could overcome this filter.
  default boolean yieldsToPreemption() {
    return false;
  }

  static List<String> unless(boolean fine, String objection) {
    return fine ? List.of() : List.of(objection);
  }
}
