package kemudi.server.controllers.addresses;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Service;
import kemudi.model.api.networking.IPAddress;
import kemudi.model.api.networking.ParentReference;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Keeps an IPAddress for each cluster IP of a Service.
///
/// These objects only report: a Service claims its address in its own commit. So they follow a
/// moment later, when the writes that make a new Service work are done.
public final class AddressPublisher implements Component {
  static final Duration DELAY = Duration.ofSeconds(2);
  private static final String MANAGED_BY = "ipaddress.kubernetes.io/managed-by";
  private static final String MANAGER = "ipallocator.k8s.io";

  private final Client client;
  private final Informer<Service> services;
  private final Index<String, Service> holders;
  private final Informer<IPAddress> addresses;
  private final WorkQueue<String> queue;

  public AddressPublisher(ServerContext context) {
    client = context.client();
    services = context.informers().of(Service.TYPE);
    holders = services.index("cluster-ip", AddressPublisher::addressesOf);
    addresses = context.informers().of(IPAddress.TYPE);
    queue = new WorkQueue<>("ip-addresses", context.timers());
  }

  private static List<String> addressesOf(Service service) {
    return service.spec().clusterIPs().stream()
        .flatMap(text -> IpAddress.tryParse(text).stream())
        .map(IpAddress::toString)
        .toList();
  }

  @Override
  public void start() {
    services.onChange(
        service -> addressesOf(service).forEach(address -> queue.addAfter(address, DELAY)));
    addresses.onChange(address -> queue.addAfter(address.name(), DELAY));
    queue.serve(1, this::publish);
  }

  private Next publish(String address) {
    services.awaitSynced();
    Optional<IPAddress> wanted =
        holders.get(address).stream().findFirst().map(service -> heldBy(service, address));
    IPAddress present = client.find(IPAddress.TYPE, ObjectKey.cluster(address)).orElse(null);
    if (present != null) {
      if (!MANAGER.equals(present.labels().get(MANAGED_BY))
          || wanted.map(IPAddress::spec).equals(Optional.of(present.spec()))) {
        return Next.DONE;
      }
      client.delete(present);
    }
    wanted.ifPresent(client::createIfAbsent);
    return Next.DONE;
  }

  private static IPAddress heldBy(Service service, String address) {
    return IPAddress.TYPE
        .named(ObjectKey.cluster(address))
        .editMetadata(
            metadata ->
                metadata
                    .putInLabels(MANAGED_BY, MANAGER)
                    .putInLabels(
                        "ipaddress.kubernetes.io/ip-family",
                        IpAddress.parse(address).isV6() ? "IPv6" : "IPv4"))
        .editSpec(
            spec ->
                spec.withParentRef(
                    ParentReference.EMPTY
                        .withResource("services")
                        .withNamespace(service.namespace())
                        .withName(service.name())));
  }

  @Override
  public void close() {
    queue.close();
  }
}
