package kemudi.server;

import java.util.ArrayList;
import java.util.List;
import kemudi.server.admission.Admission;
import kemudi.server.admission.namespace.NamespaceLifecycle;
import kemudi.server.admission.scheduling.DefaultTolerations;
import kemudi.server.context.ServerContext;
import kemudi.server.store.Store;

/// Lists the steps of admission, in upstream's order.
final class AdmissionSteps {
  private AdmissionSteps() {}

  static List<Admission> all(ServerContext context, Store store, AccessControl access) {
    List<Admission> steps = new ArrayList<>();
    steps.add(new NamespaceLifecycle(context.client()));
    steps.addAll(access.admission());
    steps.add(new DefaultTolerations());
    return List.copyOf(steps);
  }
}
