package kemudi.app.doctor.notices;

import java.time.Duration;
import java.util.List;
import kemudi.app.doctor.traffic.TrafficWalks;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Examines a Service that leads nowhere, and an Ingress or a Route when it or a Service of its
/// namespace changes.
public final class TrafficNotices implements Component {
  /// Lets the rest of a manifest arrive.
  private static final Duration SETTLING = Duration.ofSeconds(12);

  private static final String SERVICE_NAME = "kubernetes.io/service-name";

  private record Subject(Informer<?> kind, ObjectKey key) {}

  private final Informer<Service> services;
  private final Informer<EndpointSlice> slices;
  private final Index<ObjectKey, EndpointSlice> slicesByService;
  private final List<Informer<?>> sites;
  private final NoticeBoard board;
  private final WorkQueue<Subject> queue;

  public TrafficNotices(ServerContext context) {
    Informers informers = context.informers();
    this.services = informers.of(Service.TYPE);
    this.slices = informers.of(EndpointSlice.TYPE);
    this.slicesByService = slices.index("notices: service", slice -> List.of(serviceOf(slice)));
    this.sites = List.of(informers.of(Ingress.TYPE), informers.of(Route.TYPE));
    this.board = new NoticeBoard(context.client(), context.timers());
    this.queue = new WorkQueue<>("traffic notices", context.timers());
  }

  @Override
  public void start() {
    sites.forEach(kind -> kind.onChange(site -> lookAt(kind, site.key())));
    services.onChange(
        service -> {
          lookAt(services, service.key());
          sites.forEach(
              kind -> kind.list(service.namespace()).forEach(site -> lookAt(kind, site.key())));
        });
    slices.onChange(
        slice -> {
          if (slice.endpoints().isEmpty() || slice.ports().isEmpty()) {
            lookAt(services, serviceOf(slice));
          }
        });
    queue.serve(1, this::examine);
  }

  private static ObjectKey serviceOf(EndpointSlice slice) {
    return new ObjectKey(slice.namespace(), slice.labels().getOrDefault(SERVICE_NAME, ""));
  }

  private void lookAt(Informer<?> kind, ObjectKey key) {
    queue.addAfter(new Subject(kind, key), SETTLING);
  }

  private Next examine(Subject subject) {
    subject
        .kind()
        .find(subject.key())
        .filter(
            object ->
                !object.isDeleting()
                    && !(object instanceof Service service && leadsSomewhere(service)))
        .ifPresent(
            object -> board.post(object, sight -> TrafficWalks.onPaper(sight, object).findings()));
    return Next.DONE;
  }

  /// Endpoints that are not ready count too: their pods say why.
  private boolean leadsSomewhere(Service service) {
    return slicesByService.get(service.key()).stream()
        .anyMatch(
            slice ->
                !slice.endpoints().isEmpty()
                    && slice.ports().size() >= service.spec().ports().size());
  }

  @Override
  public void close() {
    queue.close();
  }
}
