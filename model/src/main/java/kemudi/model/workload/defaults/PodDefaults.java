package kemudi.model.workload.defaults;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.PodIP;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.PodStatus;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.Quantity;

/// The defaults that a Pod gets and a template does not.
public final class PodDefaults {
  private PodDefaults() {}

  public static PodSpec of(PodSpec given) {
    PodSpec spec = PodSpecDefaults.of(given);
    UnaryOperator<Container> container =
        each -> {
          Container sized = each.editResources(resources -> request(resources, resources.limits()));
          return spec.hostNetwork() ? sized.editEachOfPorts(PodDefaults::onHost) : sized;
        };
    long grace = spec.terminationGracePeriodSecondsOr(0);
    return withPodResources(
        spec.editEachOfContainers(container)
            .editEachOfInitContainers(container)
            .withEnableServiceLinks(spec.enableServiceLinksOr(true))
            .withTerminationGracePeriodSeconds(grace < 0 ? 1 : grace));
  }

  private static ContainerPort onHost(ContainerPort port) {
    return port.hostPort() == 0 ? port.withHostPort(port.containerPort()) : port;
  }

  /// A pod with limits of its own requests what its containers do, or else those limits.
  private static PodSpec withPodResources(PodSpec spec) {
    ResourceRequirements own = spec.resourcesOrEmpty();
    if (own.limits().isEmpty() && own.requests().isEmpty()) {
      return spec;
    }
    for (var limit : ResourceTotals.limits(spec).entrySet()) {
      String name = limit.getKey();
      if (ResourceTotals.isHugePages(name)
          && !own.limits().containsKey(name)
          && !own.requests().containsKey(name)) {
        own = own.putInLimits(name, limit.getValue());
      }
    }
    if (own.limits().isEmpty()) {
      return spec;
    }
    Map<String, Quantity> wanted = new TreeMap<>(own.limits());
    ResourceTotals.requests(spec)
        .forEach(
            (name, amount) -> {
              if (!ResourceTotals.isHugePages(name)) {
                wanted.put(name, amount);
              }
            });
    wanted.keySet().removeIf(name -> !ResourceTotals.isPodLevel(name));
    return spec.withResources(request(own, wanted));
  }

  private static ResourceRequirements request(
      ResourceRequirements resources, Map<String, Quantity> fallbacks) {
    ResourceRequirements result = resources;
    for (var fallback : fallbacks.entrySet()) {
      if (!resources.requests().containsKey(fallback.getKey())) {
        result = result.putInRequests(fallback.getKey(), fallback.getValue());
      }
    }
    return result;
  }

  /// `podIP` is the first of `podIPs`. Where they disagree it wins, for old writers know no other.
  public static PodStatus of(PodStatus status) {
    String first = status.podIPs().isEmpty() ? "" : status.podIPs().getFirst().ip();
    if (status.podIP().isEmpty()) {
      return status.withPodIP(first);
    }
    return status.podIP().equals(first)
        ? status
        : status.withPodIPs(List.of(PodIP.EMPTY.withIp(status.podIP())));
  }
}
