package kemudi.server.controllers.endpoints;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodIP;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointConditions;
import kemudi.model.api.discovery.EndpointHints;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.ForNode;
import kemudi.model.api.discovery.ForZone;
import kemudi.model.selector.Selector;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.PodFacts;

/// Turns the pods that a Service selects into its endpoints.
final class PodBackends {
  private PodBackends() {}

  /// The selector of a Service whose endpoints come from pods; for any other, nothing.
  static Selector selector(Service service) {
    ServiceSpec spec = service.spec();
    return spec.selector().isEmpty() || spec.type().equals("ExternalName")
        ? Selector.NOTHING
        : Selector.of(spec.selector());
  }

  static List<String> families(Service service) {
    return service.spec().ipFamilies().isEmpty() ? List.of("IPv4") : service.spec().ipFamilies();
  }

  /// Pods that are being deleted stay listed, as terminating, so that a proxy can drain them.
  static List<Backends> of(
      Service service, List<Pod> pods, Function<String, Optional<String>> zoneOfNode) {
    List<Backends> each = new ArrayList<>();
    for (Pod pod :
        pods.stream()
            .filter(pod -> !PodFacts.isFinished(pod))
            .sorted(Comparator.comparing(Pod::name))
            .toList()) {
      for (String family : families(service)) {
        address(pod, family)
            .ifPresent(
                address ->
                    each.add(
                        new Backends(
                            family,
                            ports(service, pod),
                            List.of(
                                endpoint(
                                    service,
                                    pod,
                                    address,
                                    zoneOfNode.apply(pod.spec().nodeName()))))));
      }
    }
    return Backends.merge(each);
  }

  private static Optional<String> address(Pod pod, String family) {
    return Stream.concat(
            pod.status().podIPs().stream().map(PodIP::ip), Stream.of(pod.status().podIP()))
        .filter(address -> !address.isEmpty() && Backends.familyOf(address).equals(family))
        .findFirst();
  }

  private static Endpoint endpoint(
      Service service, Pod pod, String address, Optional<String> zone) {
    boolean serving = PodFacts.isReady(pod);
    boolean ready = service.spec().publishNotReadyAddresses() || (serving && !pod.isDeleting());
    PodSpec spec = pod.spec();
    boolean named = !spec.hostname().isEmpty() && spec.subdomain().equals(service.name());
    EndpointHints hints = hints(service, spec.nodeName(), zone);
    return Endpoint.EMPTY
        .addToAddresses(address)
        .withConditions(
            EndpointConditions.EMPTY
                .withReady(ready)
                .withServing(serving)
                .withTerminating(pod.isDeleting()))
        .withTargetRef(pod.reference().withApiVersion(""))
        .withNodeName(spec.nodeName().isEmpty() ? null : spec.nodeName())
        .withHostname(named ? spec.hostname() : null)
        .withZone(zone.orElse(null))
        .withHints(ready && !hints.json().isEmpty() ? hints : null);
  }

  private static EndpointHints hints(Service service, String node, Optional<String> zone) {
    String distribution = service.spec().trafficDistributionOr("");
    EndpointHints hints = EndpointHints.EMPTY;
    if (!distribution.isEmpty() && zone.isPresent()) {
      hints = hints.addToForZones(ForZone.EMPTY.withName(zone.get()));
    }
    return distribution.equals("PreferSameNode") && !node.isEmpty()
        ? hints.addToForNodes(ForNode.EMPTY.withName(node))
        : hints;
  }

  /// A named target port is looked up in each pod, and left out for a pod that lacks it.
  private static List<EndpointPort> ports(Service service, Pod pod) {
    List<EndpointPort> ports = new ArrayList<>();
    for (ServicePort port : service.spec().ports()) {
      Optional<Integer> target =
          switch (port.targetPort()) {
            case IntOrString.Int(int number) -> Optional.of(number);
            case IntOrString.Text(String name) ->
                PodFacts.ports(pod).stream()
                    .filter(
                        offered ->
                            offered.name().equals(name)
                                && offered.protocol().equals(port.protocol()))
                    .map(ContainerPort::containerPort)
                    .findFirst();
          };
      target.ifPresent(
          number ->
              ports.add(
                  EndpointPort.EMPTY
                      .withName(port.name())
                      .withProtocol(port.protocol())
                      .withAppProtocol(port.appProtocol())
                      .withPort(number)));
    }
    return ports;
  }
}
