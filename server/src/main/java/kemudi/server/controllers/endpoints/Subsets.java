package kemudi.server.controllers.endpoints;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.api.core.EndpointAddress;
import kemudi.model.api.core.EndpointPort;
import kemudi.model.api.core.EndpointSubset;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointConditions;

/// Converts between the subsets of an Endpoints object and the content of slices.
final class Subsets {
  /// The most addresses that one Endpoints object lists, and that are mirrored from one subset.
  static final int CAPACITY = 1000;

  private Subsets() {}

  /// Endpoints have one address family and no word for terminating, so they leave such pods out.
  static List<EndpointSubset> of(Service service, List<Backends> all) {
    List<EndpointSubset> subsets = new ArrayList<>();
    int room = CAPACITY;
    for (Backends backends : all) {
      boolean reachable = !backends.ports().isEmpty() || service.spec().ports().isEmpty();
      if (!reachable || !backends.addressType().equals(PodBackends.families(service).getFirst())) {
        continue;
      }
      List<EndpointAddress> ready = addresses(backends, room, state -> state.readyOr(false));
      List<EndpointAddress> notReady =
          addresses(
              backends,
              room - ready.size(),
              state -> !state.readyOr(false) && !state.terminatingOr(false));
      room -= ready.size() + notReady.size();
      if (!ready.isEmpty() || !notReady.isEmpty()) {
        subsets.add(
            EndpointSubset.EMPTY
                .withAddresses(ready)
                .withNotReadyAddresses(notReady)
                .withPorts(
                    backends.ports().stream()
                        .map(
                            port ->
                                EndpointPort.EMPTY
                                    .withName(port.nameOr(""))
                                    .withPort(port.portOr(0))
                                    .withProtocol(port.protocolOr("TCP"))
                                    .withAppProtocol(port.appProtocol()))
                        .toList()));
      }
    }
    return subsets;
  }

  static List<Backends> mirror(List<EndpointSubset> subsets) {
    List<Backends> each = new ArrayList<>();
    for (EndpointSubset subset : subsets) {
      var ports =
          subset.ports().stream()
              .map(
                  port ->
                      kemudi.model.api.discovery.EndpointPort.EMPTY
                          .withName(port.name())
                          .withPort(port.port())
                          .withProtocol(port.protocol())
                          .withAppProtocol(port.appProtocol()))
              .toList();
      Stream.concat(
              subset.addresses().stream().map(address -> endpoint(address, true)),
              subset.notReadyAddresses().stream().map(address -> endpoint(address, false)))
          .limit(CAPACITY)
          .forEach(
              endpoint ->
                  each.add(
                      new Backends(
                          Backends.familyOf(endpoint.addresses().getFirst()),
                          ports,
                          List.of(endpoint))));
    }
    return Backends.merge(each);
  }

  private static List<EndpointAddress> addresses(
      Backends backends, int most, Predicate<EndpointConditions> wanted) {
    return backends.endpoints().stream()
        .filter(endpoint -> wanted.test(endpoint.conditions()))
        .limit(most)
        .map(
            endpoint ->
                EndpointAddress.EMPTY
                    .withIp(endpoint.addresses().getFirst())
                    .withHostname(endpoint.hostnameOr(""))
                    .withNodeName(endpoint.nodeName())
                    .withTargetRef(endpoint.targetRef()))
        .toList();
  }

  private static Endpoint endpoint(EndpointAddress address, boolean ready) {
    return Endpoint.EMPTY
        .addToAddresses(address.ip())
        .withConditions(EndpointConditions.EMPTY.withReady(ready))
        .withHostname(address.hostname().isEmpty() ? null : address.hostname())
        .withNodeName(address.nodeName())
        .withTargetRef(address.targetRef());
  }
}
