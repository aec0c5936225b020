package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.net.IpAddress;
import kemudi.model.net.PortRange;
import kemudi.model.probe.Dock;
import kemudi.model.workload.PodFacts;

/// One ready endpoint of one port of a Service.
///
/// @param node "" if it is on none that the cluster knows
record Backend(ServicePort port, Dock dock, String node, Optional<Pod> pod) {
  static List<EndpointSlice> slicesOf(Sight sight, Service service) {
    return sight.list(EndpointSlice.TYPE, service.namespace()).stream()
        .filter(slice -> service.name().equals(slice.labels().get("kubernetes.io/service-name")))
        .toList();
  }

  static List<Backend> of(Sight sight, Service service, ServicePort port) {
    List<Backend> found = new ArrayList<>();
    for (EndpointSlice slice : slicesOf(sight, service)) {
      for (EndpointPort offered : slice.ports()) {
        if (offered.nameOr("").equals(port.name())
            && offered.protocolOr("TCP").equals(port.protocol())
            && PortRange.ALL.contains(offered.portOr(0))) {
          slice.endpoints().stream()
              .filter(
                  endpoint ->
                      endpoint.conditions().readyOr(true)
                          && !endpoint.conditions().terminatingOr(false))
              .forEach(
                  endpoint ->
                      endpoint.addresses().stream()
                          .limit(1)
                          .flatMap(text -> IpAddress.tryParseV4(text).stream())
                          .map(address -> new Dock(address, port.protocol(), offered.portOr(0)))
                          .forEach(
                              dock ->
                                  found.add(
                                      new Backend(
                                          port,
                                          dock,
                                          endpoint.nodeNameOr(""),
                                          podAt(sight, service, endpoint)))));
        }
      }
    }
    return found;
  }

  private static Optional<Pod> podAt(Sight sight, Service service, Endpoint endpoint) {
    ObjectReference target = endpoint.targetRefOrEmpty();
    return sight.list(Pod.TYPE, service.namespace()).stream()
        .filter(pod -> target.kind().equals("Pod") && pod.name().equals(target.name()))
        .findFirst();
  }

  /// The pod, if policies apply to it.
  Optional<Pod> isolatedPod() {
    return pod.filter(it -> !it.spec().hostNetwork());
  }

  /// Whether its pod has begun to go since the endpoints were read, as in a rollout.
  boolean hasLeft(Sight sight) {
    return pod.isPresent()
        && sight.find(Pod.TYPE, pod.get().key()).filter(PodFacts::isActive).isEmpty();
  }

  @Override
  public String toString() {
    return pod.map(it -> "pod/" + it.name() + " (" + dock + ")").orElse(dock.toString());
  }
}
