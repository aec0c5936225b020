package kemudi.server.controllers.endpoints;

import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Service;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Copies the hand-made Endpoints of a Service without a selector into EndpointSlices, which are
/// all that proxies and DNS read.
public final class MirroringController implements Component {
  private static final String SKIP = "endpointslice.kubernetes.io/skip-mirror";

  private final Informer<Service> services;
  private final Informer<Endpoints> endpoints;
  private final ManagedSlices slices;
  private final WorkQueue<ObjectKey> queue;

  public MirroringController(ServerContext context) {
    services = context.informers().of(Service.TYPE);
    endpoints = context.informers().of(Endpoints.TYPE);
    slices = new ManagedSlices(context, "endpointslicemirroring-controller.k8s.io");
    queue = new WorkQueue<>("endpoints-mirroring", context.timers());
  }

  @Override
  public void start() {
    services.onChange(service -> queue.add(service.key()));
    endpoints.onChange(changed -> queue.add(changed.key()));
    slices.feed(queue);
    services.awaitSynced();
    endpoints.awaitSynced();
    queue.serve(2, this::reconcile);
  }

  private Next reconcile(ObjectKey key) {
    boolean handMade =
        services.find(key).filter(service -> service.spec().selector().isEmpty()).isPresent();
    endpoints
        .find(key)
        .filter(
            source -> handMade && !source.isDeleting() && !"true".equals(source.labels().get(SKIP)))
        .ifPresentOrElse(
            source -> slices.publish(source, source.labels(), Subsets.mirror(source.subsets())),
            () -> slices.withdraw(key));
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
  }
}
