package kemudi.server.kinds.service;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;

/// What each type of Service needs.
final class ServiceTypes {
  static final String HEADLESS = "None";

  private ServiceTypes() {}

  static boolean isHeadless(ServiceSpec spec) {
    return spec.clusterIPs().equals(List.of(HEADLESS));
  }

  static boolean isLoadBalancer(ServiceSpec spec) {
    return spec.type().equals("LoadBalancer");
  }

  static boolean needsClusterIp(ServiceSpec spec) {
    return !spec.type().equals("ExternalName");
  }

  static boolean mayHaveNodePorts(ServiceSpec spec) {
    return spec.type().equals("NodePort") || isLoadBalancer(spec);
  }

  /// Whether a port that names no node port is given one.
  static boolean needsNodePorts(ServiceSpec spec) {
    return spec.type().equals("NodePort")
        || (isLoadBalancer(spec) && spec.allocateLoadBalancerNodePortsOr(true));
  }

  static boolean needsHealthCheck(ServiceSpec spec) {
    return isLoadBalancer(spec) && spec.externalTrafficPolicy().equals("Local");
  }

  static boolean isReachedFromOutside(ServiceSpec spec) {
    return mayHaveNodePorts(spec)
        || (spec.type().equals("ClusterIP") && !spec.externalIPs().isEmpty());
  }

  /// The node ports of its ports, without that of its health check.
  static Set<Integer> nodePorts(ServiceSpec spec) {
    return spec.ports().stream()
        .map(ServicePort::nodePort)
        .filter(port -> port != 0)
        .collect(Collectors.toSet());
  }
}
