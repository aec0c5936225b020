package kemudi.server.scheduler.decide;

import java.util.ArrayList;
import java.util.List;

/// Keeps the sum of requests on a node within what the node has to give.
final class ResourceFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    return host -> {
      List<String> lacks =
          new ArrayList<>(
              Filter.unless(
                  host.tenants().size() < host.allocatable().get("pods"), "Too many pods"));
      pod.requests()
          .byName()
          .forEach(
              (name, amount) -> {
                if (amount > 0
                    && amount > host.allocatable().get(name) - host.requested().get(name)) {
                  lacks.add("Insufficient " + name);
                }
              });
      return lacks;
    };
  }

  @Override
  public boolean yieldsToPreemption() {
    return true;
  }
}
