package kemudi.server.controllers.bootstrap;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointConditions;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.IpAddress;
import kemudi.model.net.NodeAddresses;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.workload.NodeNews;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.server.context.ServerContext;

/// Keeps Service `default/docker-registry`, which leads to the registry's port on the nodes. A
/// Service of that name that someone else made is left alone.
public final class RegistryService implements Component {
  private static final ObjectKey KEY = new ObjectKey("default", "docker-registry");
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  private static final String US = "kemudi";

  private final Client client;
  private final Informer<ConfigMap> settings;
  private final Informer<Node> nodes;
  private final Informer<Service> services;
  private final Informer<EndpointSlice> slices;
  private final Informer<Pod> pods;
  private final Index<String, Pod> portHolders;
  private final WorkQueue<ObjectKey> queue;

  public RegistryService(ServerContext context) {
    client = context.client();
    settings = Settings.informer(context.informers());
    nodes = context.informers().of(Node.TYPE);
    services = context.informers().of(Service.TYPE);
    slices = context.informers().of(EndpointSlice.TYPE);
    pods = context.informers().of(Pod.TYPE);
    portHolders =
        pods.index(
            "registry port",
            pod ->
                PodFacts.holdsHostPort(pod, Ports.REGISTRY)
                    ? List.of(pod.spec().nodeName())
                    : List.<String>of());
    queue = new WorkQueue<>("registry service", context.timers());
  }

  @Override
  public void start() {
    settings.onChange(_ -> queue.add(KEY));
    NodeNews.follow(nodes, () -> queue.add(KEY));
    services.onChange(service -> wakeIf(service.key().equals(KEY)));
    slices.onChange(slice -> wakeIf(slice.key().equals(KEY)));
    pods.onChange(pod -> wakeIf(PodFacts.holdsHostPort(pod, Ports.REGISTRY)));
    queue.serve(1, _ -> reconcile());
  }

  private void wakeIf(boolean concerned) {
    if (concerned) {
      queue.add(KEY);
    }
  }

  private Next reconcile() {
    List.of(settings, nodes, services, slices, pods).forEach(Informer::awaitSynced);
    Optional<Service> present = services.find(KEY);
    if (present.isPresent() && !US.equals(present.get().labels().get(MANAGED_BY))) {
      return Next.DONE;
    }
    if (Settings.current(settings).get(Setting.REGISTRY) == Provider.OTHER) {
      present.ifPresent(client::delete);
    } else if (present.isPresent()) {
      Service declared =
          present
              .get()
              .editSpec(
                  spec ->
                      spec.editEachOfPorts(
                          port -> port.withAppProtocol(port.appProtocolOr("https"))));
      if (!declared.equals(present.get())) { // an earlier release did not say that it speaks TLS
        services.awaitSeen(client.update(declared));
      }
      keepSlice(present.get());
    } else if (!nodes.list().isEmpty()) {
      services.awaitSeen(client.create(service()));
    }
    return Next.DONE;
  }

  private static Service service() {
    return Service.TYPE
        .named(KEY)
        .editMetadata(metadata -> metadata.putInLabels(MANAGED_BY, US))
        .editSpec(
            spec ->
                spec.withTrafficDistribution("PreferSameNode")
                    .addToPorts(
                        ServicePort.EMPTY
                            .withName("registry")
                            .withAppProtocol("https")
                            .withPort(Ports.REGISTRY)));
  }

  private void keepSlice(Service service) {
    Optional<EndpointSlice> present = slices.find(KEY);
    OwnerReference owner =
        OwnerReference.EMPTY
            .withApiVersion("v1")
            .withKind(Service.TYPE.kind())
            .withName(service.name())
            .withUid(service.uid())
            .withController(true);
    EndpointSlice wanted =
        present
            .orElse(EndpointSlice.TYPE.named(KEY))
            .editMetadata(
                metadata ->
                    metadata
                        .putInLabels("kubernetes.io/service-name", KEY.name())
                        .putInLabels("endpointslice.kubernetes.io/managed-by", US)
                        .withOwnerReferences(List.of(owner)))
            .withAddressType("IPv4")
            .withPorts(
                List.of(
                    EndpointPort.EMPTY
                        .withName("registry")
                        .withProtocol("TCP")
                        .withPort(Ports.REGISTRY)));
    List<Endpoint> endpoints =
        nodes.list().stream()
            .filter(node -> portHolders.count(node.name()) == 0)
            .sorted(Comparator.comparing(Node::name))
            .flatMap(node -> endpoint(node).stream())
            .limit(1000) // all that a slice may hold; other nodes call one of these
            .toList();
    if (present.isEmpty()) {
      slices.awaitSeen(client.create(wanted.withEndpoints(endpoints)));
    } else if (!wanted.equals(present.get()) || !endpoints.equals(wanted.endpoints())) {
      slices.awaitSeen(client.update(wanted.withEndpoints(endpoints)));
    }
  }

  private static Optional<Endpoint> endpoint(Node node) {
    boolean ready = StatusConditions.isTrue(node, "Ready");
    return NodeAddresses.internal(node)
        .flatMap(address -> IpAddress.tryParseV4(address).stream())
        .filter(address -> !address.isLoopback())
        .findFirst()
        .map(
            address ->
                Endpoint.EMPTY
                    .addToAddresses(address.toString())
                    .withNodeName(node.name())
                    .withConditions(EndpointConditions.EMPTY.withReady(ready)));
  }

  @Override
  public void close() {
    queue.close();
  }
}
