package kemudi.node.ingress;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.ingress.DoorReport;
import kemudi.model.ingress.Site;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.node.ingress.plan.Backend;
import kemudi.node.ingress.plan.Backends;
import kemudi.node.ingress.plan.Members;
import kemudi.node.ingress.plan.Members.Member;

/// Follows the Services and endpoints behind the sites, so that a changed endpoint costs work only
/// for its own.
final class Destinations {
  private static final String SERVICE_LABEL = "kubernetes.io/service-name";

  private final Informer<Service> services;
  private final Informer<EndpointSlice> slices;
  private final Informer<Node> nodes;
  private final Set<ObjectKey> changed = ConcurrentHashMap.newKeySet();
  private volatile Map<ObjectKey, List<String>> namesByService = Map.of();
  private Map<String, Site> sites = Map.of();
  private Set<Member> doors = Set.of();

  Destinations(Informers informers) {
    services = informers.of(Service.TYPE);
    slices = informers.of(EndpointSlice.TYPE);
    nodes = informers.of(Node.TYPE);
  }

  /// `backends` hears of what may change a backend itself, and `members` of the rest.
  void onChange(Runnable backends, Runnable members) {
    services.onChange(
        service -> {
          if (namesByService.containsKey(service.key())) {
            backends.run();
          }
        });
    slices.onChange(
        slice -> {
          if (namesByService.containsKey(serviceOf(slice))) {
            changed.add(serviceOf(slice));
            members.run();
          }
        });
    nodes.onEvent(
        (before, after) -> {
          if (!doorsOf(requireNonNullElse(before, Node.EMPTY))
              .equals(doorsOf(requireNonNullElse(after, Node.EMPTY)))) {
            backends.run();
          }
        });
  }

  private static ObjectKey serviceOf(EndpointSlice slice) {
    return new ObjectKey(slice.namespace(), slice.labels().getOrDefault(SERVICE_LABEL, ""));
  }

  private static List<Member> doorsOf(Node node) {
    return doors(
        node.status().addresses().stream()
            .flatMap(each -> IpAddress.tryParseV4(each.address()).stream()),
        DoorReport.on(node).ports());
  }

  private static List<Member> doors(Stream<IpAddress> addresses, Set<Integer> ports) {
    return addresses
        .flatMap(address -> ports.stream().map(port -> new Member(address, port)))
        .toList();
  }

  /// Turns to these sites, on a node that listens on these ports, and returns their backends.
  List<Backend> follow(List<Site> served, Set<Integer> ports) throws SocketException {
    List.of(services, slices, nodes).forEach(Informer::awaitSynced);
    sites = Backends.named(served);
    Map<ObjectKey, List<String>> names = new HashMap<>();
    sites.forEach(
        (name, site) ->
            site.upstream()
                .targets()
                .forEach(
                    target ->
                        names.computeIfAbsent(target.service(), _ -> new ArrayList<>()).add(name)));
    namesByService = names; // before anything is read, so that no change falls in between
    Stream<IpAddress> own =
        NetworkInterface.networkInterfaces()
            .flatMap(NetworkInterface::inetAddresses)
            .map(IpAddress::of);
    doors =
        Stream.concat(
                doors(own, ports).stream(),
                nodes.list().stream().flatMap(node -> doorsOf(node).stream()))
            .collect(toSet());
    Backends backends = backends();
    return sites.entrySet().stream()
        .map(each -> backends.backend(each.getKey(), each.getValue()))
        .toList();
  }

  void forget() {
    namesByService = Map.of();
    sites = Map.of();
  }

  Map<String, Members> allMembers() {
    return members(sites.keySet());
  }

  /// Those that may have changed since this was last called.
  Map<String, Members> changedMembers() {
    Set<String> names = new HashSet<>();
    for (ObjectKey service : List.copyOf(changed)) {
      changed.remove(service);
      names.addAll(namesByService.getOrDefault(service, List.of()));
    }
    return members(names);
  }

  private Map<String, Members> members(Set<String> names) {
    Backends backends = backends();
    return names.stream()
        .collect(
            toMap(
                name -> name,
                name -> backends.members(requireNonNull(sites.get(name)).upstream())));
  }

  private Backends backends() {
    Index<ObjectKey, EndpointSlice> byService =
        slices.index("front door's service", slice -> List.of(serviceOf(slice)));
    return new Backends(services::find, byService::get, doors::contains);
  }
}
