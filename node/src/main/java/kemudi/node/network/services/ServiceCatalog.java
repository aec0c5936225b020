package kemudi.node.network.services;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.object.ObjectKey;

/// The cluster's Services, each with its EndpointSlices.
public final class ServiceCatalog {
  private static final String SERVICE_LABEL = "kubernetes.io/service-name";

  private final Informer<Service> services;
  private final Informer<EndpointSlice> slices;
  private final Index<ObjectKey, EndpointSlice> byService;

  public ServiceCatalog(Informers informers) {
    services = informers.of(Service.TYPE);
    slices = informers.of(EndpointSlice.TYPE);
    byService = slices.index("node: service", slice -> serviceOf(slice).stream().toList());
  }

  public Informer<Service> services() {
    return services;
  }

  public Informer<EndpointSlice> slices() {
    return slices;
  }

  public List<EndpointSlice> slicesOf(ObjectKey service) {
    return byService.get(service).stream()
        .filter(slice -> slice.addressType().equals("IPv4"))
        .toList();
  }

  /// Calls a handler, which must not block, with each Service that changes or whose slices do.
  public void onChange(Consumer<ObjectKey> handler) {
    services.onChange(service -> handler.accept(service.key()));
    slices.onChange(slice -> serviceOf(slice).ifPresent(handler));
  }

  private static Optional<ObjectKey> serviceOf(EndpointSlice slice) {
    return Optional.ofNullable(slice.labels().get(SERVICE_LABEL))
        .map(name -> new ObjectKey(slice.namespace(), name));
  }
}
