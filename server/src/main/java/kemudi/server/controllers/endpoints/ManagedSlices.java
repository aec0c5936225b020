package kemudi.server.controllers.endpoints;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.WorkQueue;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.context.ServerContext;

/// The EndpointSlices that bear one controller's name. Slices of any other are left alone.
final class ManagedSlices {
  private static final String SERVICE_NAME = "kubernetes.io/service-name";
  private static final String MANAGED_BY = "endpointslice.kubernetes.io/managed-by";

  private final Client client;
  private final String manager;
  private final Informer<EndpointSlice> slices;
  private final Index<ObjectKey, EndpointSlice> byService;

  ManagedSlices(ServerContext context, String manager) {
    this.client = context.client();
    this.manager = manager;
    slices = context.informers().of(EndpointSlice.TYPE);
    byService = slices.index(manager, slice -> service(slice).stream().toList());
  }

  /// Queues a Service whenever one of its slices changes, and returns once all are known.
  void feed(WorkQueue<ObjectKey> queue) {
    slices.onChange(slice -> service(slice).ifPresent(queue::add));
    slices.awaitSynced();
  }

  /// Makes the slices of the Service that has the owner's name hold these backends.
  void publish(Resource<?> owner, Map<String, String> labels, List<Backends> backends) {
    ObjectMeta metadata =
        ObjectMeta.EMPTY
            .withNamespace(owner.namespace())
            .withGenerateName(owner.name() + "-")
            .withLabels(labels)
            .putInLabels(SERVICE_NAME, owner.name())
            .putInLabels(MANAGED_BY, manager)
            .addToOwnerReferences(owner.asController());
    Map<Boolean, List<EndpointSlice>> owned =
        present(owner.key())
            .collect(Collectors.partitioningBy(slice -> slice.isControlledBy(owner)));
    SlicePlanner.Plan plan =
        SlicePlanner.plan(metadata, backends, owned.getOrDefault(true, List.of()));
    for (EndpointSlice slice : plan.write()) {
      slices.awaitSeen(slice.name().isEmpty() ? client.create(slice) : client.update(slice));
    }
    plan.delete().forEach(this::delete);
    owned.getOrDefault(false, List.of()).forEach(this::delete);
  }

  void withdraw(ObjectKey service) {
    present(service).forEach(this::delete);
  }

  private Stream<EndpointSlice> present(ObjectKey service) {
    return byService.get(service).stream().filter(slice -> !slice.isDeleting());
  }

  private void delete(EndpointSlice slice) {
    client.delete(slice);
    slices.awaitDeleting(slice);
  }

  private Optional<ObjectKey> service(EndpointSlice slice) {
    return Optional.ofNullable(slice.labels().get(SERVICE_NAME))
        .filter(_ -> manager.equals(slice.labels().get(MANAGED_BY)))
        .map(name -> new ObjectKey(slice.namespace(), name));
  }
}
