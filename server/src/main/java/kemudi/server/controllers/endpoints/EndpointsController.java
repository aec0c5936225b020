package kemudi.server.controllers.endpoints;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.LabelIndex;
import kemudi.server.controllers.ownership.SelectorIndex;

/// Keeps the EndpointSlices and the Endpoints of each Service that has a selector.
public final class EndpointsController implements Component {
  private static final String HEADLESS = "service.kubernetes.io/headless";
  private static final String MANAGED_BY = "endpoints.kubernetes.io/managed-by";
  private static final String OVER_CAPACITY = "endpoints.kubernetes.io/over-capacity";
  private static final String ZONE = "topology.kubernetes.io/zone";

  private final Client client;
  private final Informer<Service> services;
  private final Informer<Endpoints> endpoints;
  private final Informer<Pod> pods;
  private final Informer<Node> nodes;
  private final SelectorIndex<Service> servicesByPod;
  private final LabelIndex<Pod> podsByLabel;
  private final Index<String, Pod> podsByNode;
  private final ManagedSlices slices;
  private final WorkQueue<ObjectKey> queue;

  /// Hand-made Endpoints go with their Service, but may also be written before it. Only having seen
  /// the Service go tells the two apart.
  private final Set<ObjectKey> deletedServices = ConcurrentHashMap.newKeySet();

  public EndpointsController(ServerContext context) {
    client = context.client();
    services = context.informers().of(Service.TYPE);
    endpoints = context.informers().of(Endpoints.TYPE);
    pods = context.informers().of(Pod.TYPE);
    nodes = context.informers().of(Node.TYPE);
    servicesByPod = new SelectorIndex<>(services, PodBackends::selector);
    podsByLabel = new LabelIndex<>(pods);
    podsByNode = PodFacts.byNode(pods);
    slices = new ManagedSlices(context, "endpointslice-controller.k8s.io");
    queue = new WorkQueue<>("endpoints-controller", context.timers());
  }

  @Override
  public void start() {
    services.onEvent(
        (before, after) -> {
          ObjectKey key = requireNonNullElse(after, before).key();
          if (after == null) {
            deletedServices.add(key);
          } else {
            deletedServices.remove(key);
          }
          queue.add(key);
        });
    endpoints.onChange(changed -> queue.add(changed.key()));
    pods.onChange(this::podChanged);
    nodes.onEvent(
        (before, after) -> {
          if (after != null
              && !zone(after)
                  .equals(Optional.ofNullable(before).flatMap(EndpointsController::zone))) {
            podsByNode.get(after.name()).forEach(this::podChanged);
          }
        });
    slices.feed(queue);
    List.of(services, endpoints, pods, nodes).forEach(Informer::awaitSynced);
    queue.serve(8, this::reconcile);
  }

  private void podChanged(Pod pod) {
    if (!pod.status().podIP().isEmpty() || !pod.status().podIPs().isEmpty()) {
      servicesByPod.selecting(pod).forEach(service -> queue.add(service.key()));
    }
  }

  private Next reconcile(ObjectKey key) {
    Service service = services.find(key).orElse(null);
    if (service == null) {
      removeEndpoints(key); // The slices have an owner, so garbage collection takes them.
      return Next.DONE;
    }
    if (PodBackends.selector(service).equals(Selector.NOTHING)) {
      slices.withdraw(key);
    } else if (!service.isDeleting()
        || !service.metadata().finalizers().contains("foregroundDeletion")) {
      try {
        publish(service);
      } catch (ApiException e) {
        if (!e.hasCause("NamespaceTerminating")) {
          throw e;
        }
      }
    }
    return Next.DONE;
  }

  private void publish(Service service) {
    List<Backends> backends =
        PodBackends.of(
            service,
            podsByLabel.selectedBy(service.namespace(), PodBackends.selector(service)),
            node -> nodes.find(ObjectKey.cluster(node)).flatMap(EndpointsController::zone));
    Map<String, String> labels = new TreeMap<>(service.labels());
    labels.remove(HEADLESS);
    if (service.spec().clusterIP().equals("None")) {
      labels.put(HEADLESS, "");
    }
    List<Backends> everyFamily = new ArrayList<>(backends);
    for (String family : PodBackends.families(service)) {
      if (backends.stream().noneMatch(some -> some.addressType().equals(family))) {
        everyFamily.add(new Backends(family, List.of(), List.of()));
      }
    }
    slices.publish(service, labels, everyFamily); // First, because traffic follows the slices.

    Endpoints before =
        endpoints.find(service.key()).orElseGet(() -> Endpoints.TYPE.named(service.key()));
    boolean truncated =
        backends.stream().mapToInt(some -> some.endpoints().size()).sum() > Subsets.CAPACITY;
    Endpoints after =
        before
            .withSubsets(Subsets.of(service, backends))
            .editMetadata(
                metadata ->
                    metadata.withLabels(labels).putInLabels(MANAGED_BY, "endpoint-controller"))
            .editMetadata(
                metadata ->
                    truncated
                        ? metadata.putInAnnotations(OVER_CAPACITY, "truncated")
                        : metadata.removeFromAnnotations(OVER_CAPACITY));
    if (!after.equals(before)) {
      endpoints.awaitSeen(before.uid().isEmpty() ? client.create(after) : client.update(after));
    }
  }

  private void removeEndpoints(ObjectKey key) {
    boolean sawDeletion = deletedServices.contains(key);
    client
        .find(Endpoints.TYPE, key)
        .filter(left -> sawDeletion || "endpoint-controller".equals(left.labels().get(MANAGED_BY)))
        .filter(_ -> client.find(Service.TYPE, key).isEmpty())
        .ifPresent(client::delete);
    if (sawDeletion) {
      deletedServices.remove(key);
    }
  }

  private static Optional<String> zone(Node node) {
    return Optional.ofNullable(node.labels().get(ZONE));
  }

  @Override
  public void close() {
    queue.close();
  }
}
