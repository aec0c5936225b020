package kemudi.node.network.services;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import kemudi.model.api.core.LoadBalancerIngress;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.LoadBalancers;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nat.Frontend;
import kemudi.node.network.nat.Protocol;
import kemudi.node.network.nat.Translation;
import kemudi.node.network.nat.Translation.Masquerade;

/// The translations that one Service asks of one node.
///
/// @param inside of its cluster address, which nothing else can hold
/// @param exposed of node ports and external addresses, each served if it can be claimed
/// @param balanced of the built-in LoadBalancer, served only if all can be claimed
record ServicePlan(
    List<Translation> inside, List<Translation> exposed, List<Translation> balanced) {
  static final ServicePlan EMPTY = new ServicePlan(List.of(), List.of(), List.of());

  private static final String LOCAL = "Local";
  private static final int DEFAULT_AFFINITY_SECONDS = 10800;
  private static final String OTHER_PROXY_LABEL = "service.kubernetes.io/service-proxy-name";
  private static final String RANGES_ANNOTATION =
      "service.beta.kubernetes.io/load-balancer-source-ranges";

  static ServicePlan of(Service service, List<EndpointSlice> slices, Vantage vantage) {
    ServiceSpec spec = service.spec();
    Optional<IpAddress> clusterAddress = IpAddress.tryParseV4(spec.clusterIP());
    if (clusterAddress.isEmpty() || service.labels().containsKey(OTHER_PROXY_LABEL)) {
      return EMPTY; // headless, an ExternalName, or someone else's to serve
    }
    boolean builtIn = vantage.balancing() && LoadBalancers.isBuiltIn(service);
    Duration affinity =
        Duration.ofSeconds(
            spec.sessionAffinity().equals("ClientIP")
                ? spec.sessionAffinityConfigOrEmpty()
                    .clientIPOrEmpty()
                    .timeoutSecondsOr(DEFAULT_AFFINITY_SECONDS)
                : 0);
    List<Cidr> clients = sourceRanges(service);
    List<Translation> inside = new ArrayList<>();
    List<Translation> exposed = new ArrayList<>();
    List<Translation> balanced = new ArrayList<>();
    for (ServicePort port : spec.ports()) {
      Protocol protocol = Protocol.named(port.protocol());
      Backends backends = new Backends(port, slices, vantage);
      List<Backend> usual =
          spec.trafficDistributionOr("").equals("PreferSameNode")
              ? backends.nearest()
              : backends.anywhere();
      inside.add(
          Translation.of(
                  new Frontend(clusterAddress.get(), protocol, port.port()),
                  spec.internalTrafficPolicyOr("").equals(LOCAL) ? backends.local() : usual,
                  Masquerade.ALL_BUT_PODS)
              .withAffinity(affinity));

      BiFunction<IpAddress, Integer, Translation> external =
          (address, number) -> {
            Translation plain =
                Translation.of(new Frontend(address, protocol, number), usual, Masquerade.ALL)
                    .withAffinity(affinity);
            return spec.externalTrafficPolicy().equals(LOCAL)
                ? plain.withOutsideBackends(backends.local())
                : plain;
          };
      if (port.nodePort() > 0) {
        exposed.add(external.apply(IpAddress.ANY, port.nodePort()));
      }
      if (builtIn) {
        balanced.add(external.apply(IpAddress.ANY, port.port()).withClients(clients));
      } else {
        ours(balancerAddresses(service), vantage)
            .forEach(
                address -> exposed.add(external.apply(address, port.port()).withClients(clients)));
      }
      ours(spec.externalIPs(), vantage)
          .forEach(address -> exposed.add(external.apply(address, port.port())));
    }
    // A frontend that is asked for twice keeps the first wish, which may carry source ranges.
    Set<Frontend> seen = new HashSet<>();
    List.of(inside, balanced, exposed)
        .forEach(some -> some.removeIf(one -> !seen.add(one.frontend())));
    return new ServicePlan(List.copyOf(inside), List.copyOf(exposed), List.copyOf(balanced));
  }

  /// Another node's address is for that node to serve: it alone can tell whether the port is free.
  private static List<IpAddress> ours(List<String> addresses, Vantage vantage) {
    return addresses.stream()
        .flatMap(text -> IpAddress.tryParseV4(text).stream())
        .filter(
            address ->
                !vantage.otherNodes().contains(address)
                    && !address.isLoopback()
                    && !address.equals(IpAddress.ANY))
        .toList();
  }

  private static List<String> balancerAddresses(Service service) {
    return service.status().loadBalancer().ingress().stream()
        .filter(
            ingress ->
                service.spec().type().equals("LoadBalancer")
                    && ingress.ipModeOr("VIP").equals("VIP"))
        .map(LoadBalancerIngress::ip)
        .toList();
  }

  private static List<Cidr> sourceRanges(Service service) {
    List<String> stated = service.spec().loadBalancerSourceRanges();
    List<String> texts =
        stated.isEmpty()
            ? List.of(service.annotations().getOrDefault(RANGES_ANNOTATION, "").split(",", -1))
            : stated;
    return texts.stream().flatMap(text -> Cidr.tryParse(text.strip()).stream()).toList();
  }
}
