package kemudi.server.kinds.service;

import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.value.IntOrString;

/// Fills in what a Service leaves out, but for what has to be allocated.
final class ServiceDefaults {
  private static final int AFFINITY_SECONDS = 3 * 3600;

  private ServiceDefaults() {}

  static Service of(Service service) {
    ServiceSpec spec = withAffinity(service.spec()).editEachOfPorts(ServiceDefaults::port);
    if (spec.type().isEmpty()) {
      spec = spec.withType("ClusterIP");
    }
    if (ServiceTypes.isReachedFromOutside(spec) && spec.externalTrafficPolicy().isEmpty()) {
      spec = spec.withExternalTrafficPolicy("Cluster");
    }
    if (ServiceTypes.needsClusterIp(spec)) {
      spec = spec.withInternalTrafficPolicy(spec.internalTrafficPolicyOr("Cluster"));
    }
    if (!ServiceTypes.isLoadBalancer(spec)) {
      return service.withSpec(spec);
    }
    return service
        .withSpec(
            spec.withAllocateLoadBalancerNodePorts(spec.allocateLoadBalancerNodePortsOr(true)))
        .editStatus(
            status ->
                status.editLoadBalancer(
                    balancer ->
                        balancer.editEachOfIngress(
                            each ->
                                each.ip().isEmpty()
                                    ? each
                                    : each.withIpMode(each.ipModeOr("VIP")))));
  }

  private static ServiceSpec withAffinity(ServiceSpec spec) {
    return switch (spec.sessionAffinity()) {
      case "", "None" -> spec.withSessionAffinity("None").withSessionAffinityConfig(null);
      case "ClientIP" ->
          spec.editSessionAffinityConfig(
              config ->
                  config.editClientIP(
                      client ->
                          client.withTimeoutSeconds(client.timeoutSecondsOr(AFFINITY_SECONDS))));
      default -> spec;
    };
  }

  private static ServicePort port(ServicePort port) {
    boolean unset =
        port.targetPort().equals(IntOrString.of(0)) || port.targetPort().equals(IntOrString.of(""));
    return unset ? port.withTargetPort(IntOrString.of(port.port())) : port;
  }
}
