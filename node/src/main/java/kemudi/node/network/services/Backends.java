package kemudi.node.network.services;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointConditions;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.net.IpAddress;
import kemudi.model.net.PortRange;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nat.Protocol;

/// Chooses among the endpoints behind one port of a Service.
final class Backends {
  private record Candidate(Backend backend, boolean ready, boolean lost) {}

  private final List<Candidate> candidates = new ArrayList<>();

  Backends(ServicePort port, List<EndpointSlice> slices, Vantage vantage) {
    for (EndpointSlice slice : slices) {
      slice.ports().stream()
          .filter(
              offered ->
                  offered.nameOr("").equals(port.name())
                      && PortRange.ALL.contains(offered.portOr(0))
                      && Protocol.named(offered.protocolOr("")) == Protocol.named(port.protocol()))
          .findFirst()
          .ifPresent(
              offered ->
                  slice
                      .endpoints()
                      .forEach(endpoint -> consider(endpoint, offered.portOr(0), vantage)));
    }
  }

  private void consider(Endpoint endpoint, int port, Vantage vantage) {
    EndpointConditions conditions = endpoint.conditions();
    boolean ready = conditions.readyOr(true);
    if (ready || (conditions.servingOr(true) && conditions.terminatingOr(false))) {
      String node = endpoint.nodeNameOr("");
      endpoint.addresses().stream()
          .findFirst()
          .flatMap(IpAddress::tryParseV4)
          .ifPresent(
              address ->
                  candidates.add(
                      new Candidate(
                          new Backend(address, port, node.equals(vantage.node())),
                          ready,
                          vantage.lostNodes().contains(node))));
    }
  }

  List<Backend> anywhere() {
    return best(candidates);
  }

  List<Backend> local() {
    return best(candidates.stream().filter(candidate -> candidate.backend().local()).toList());
  }

  /// The local ones if any of them is ready.
  List<Backend> nearest() {
    return candidates.stream()
            .anyMatch(candidate -> candidate.ready() && candidate.backend().local())
        ? local()
        : anywhere();
  }

  /// An endpoint on a lost node, or one that is terminating, is still better than none.
  private static List<Backend> best(List<Candidate> all) {
    return preferring(Candidate::ready, preferring(candidate -> !candidate.lost(), all)).stream()
        .map(Candidate::backend)
        .distinct()
        .sorted()
        .toList();
  }

  private static List<Candidate> preferring(Predicate<Candidate> good, List<Candidate> all) {
    return all.stream().anyMatch(good) ? all.stream().filter(good).toList() : all;
  }
}
