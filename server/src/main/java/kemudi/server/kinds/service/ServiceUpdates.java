package kemudi.server.kinds.service;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.json.JsonObject;

/// Reconciles an update with what the server chose for the Service before: a manifest that never
/// named an address or a node port must not lose it, nor trip over it when the type changes.
final class ServiceUpdates {
  private ServiceUpdates() {}

  /// Fills in what was allocated, is still needed and was left out.
  static ServiceSpec keepAllocated(ServiceSpec sent, ServiceSpec old) {
    ServiceSpec spec = sent;
    if (ServiceTypes.needsClusterIp(old) && ServiceTypes.needsClusterIp(sent)) {
      spec =
          spec.withClusterIP(sent.clusterIP().isEmpty() ? old.clusterIP() : sent.clusterIP())
              .withClusterIPs(sent.clusterIPs().isEmpty() ? old.clusterIPs() : sent.clusterIPs());
    }
    if (ServiceTypes.needsNodePorts(old) && ServiceTypes.needsNodePorts(sent)) {
      Set<Integer> named = ServiceTypes.nodePorts(sent);
      spec =
          spec.editEachOfPorts(
              port ->
                  port.nodePort() != 0
                      ? port
                      : port.withNodePort(
                          old.ports().stream()
                              .filter(
                                  each ->
                                      each.name().equals(port.name())
                                          && !named.contains(each.nodePort()))
                              .mapToInt(ServicePort::nodePort)
                              .findFirst()
                              .orElse(0)));
    }
    if (ServiceTypes.needsHealthCheck(old)
        && ServiceTypes.needsHealthCheck(sent)
        && sent.healthCheckNodePort() == 0) {
      spec = spec.withHealthCheckNodePort(old.healthCheckNodePort());
    }
    // A client that knows only `clusterIP` changes that alone.
    if (!spec.clusterIP().equals(old.clusterIP()) && spec.clusterIPs().equals(old.clusterIPs())) {
      spec =
          spec.withClusterIPs(spec.clusterIP().isEmpty() ? List.of() : List.of(spec.clusterIP()));
    }
    return spec;
  }

  /// Clears what only the old type needed, unless the update itself changes it: that is an error.
  static ServiceSpec dropUnneeded(ServiceSpec sent, ServiceSpec old) {
    ServiceSpec spec = sent;
    if (ServiceTypes.needsClusterIp(old) && !ServiceTypes.needsClusterIp(sent)) {
      if (sent.clusterIP().equals(old.clusterIP()) && sent.clusterIPs().equals(old.clusterIPs())) {
        spec = spec.withClusterIP("").withClusterIPs(List.of());
      }
      spec = dropIfUnchanged(spec, old, "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy");
    }
    if (ServiceTypes.mayHaveNodePorts(old)
        && !ServiceTypes.mayHaveNodePorts(sent)
        && ServiceTypes.nodePorts(old).containsAll(ServiceTypes.nodePorts(sent))) {
      spec = spec.editEachOfPorts(port -> port.withNodePort(0));
    }
    if (ServiceTypes.needsHealthCheck(old) && !ServiceTypes.needsHealthCheck(sent)) {
      spec = dropIfUnchanged(spec, old, "healthCheckNodePort");
    }
    if (ServiceTypes.isLoadBalancer(old) && !ServiceTypes.isLoadBalancer(sent)) {
      spec = dropIfUnchanged(spec, old, "allocateLoadBalancerNodePorts", "loadBalancerClass");
    }
    if (ServiceTypes.isReachedFromOutside(old) && !ServiceTypes.isReachedFromOutside(sent)) {
      spec = dropIfUnchanged(spec, old, "externalTrafficPolicy");
    }
    return spec;
  }

  private static ServiceSpec dropIfUnchanged(ServiceSpec spec, ServiceSpec old, String... fields) {
    JsonObject json = spec.json();
    for (String field : fields) {
      json = Objects.equals(json.get(field), old.json().get(field)) ? json.without(field) : json;
    }
    return new ServiceSpec(json);
  }
}
