package kemudi.server.controllers.bootstrap;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.EndpointAddress;
import kemudi.model.api.core.EndpointPort;
import kemudi.model.api.core.EndpointSubset;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointConditions;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.networking.ServiceCIDR;
import kemudi.model.api.scheduling.PriorityClass;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.StatusConditions;
import kemudi.server.context.ServerConfig;

/// The objects that every cluster has.
final class ClusterFixtures {
  private static final ObjectKey API = new ObjectKey("default", "kubernetes");
  private static final int HIGHEST_PRIORITY = 2_000_000_000;

  private ClusterFixtures() {}

  /// What the others need: their namespaces, and the range of their addresses.
  static List<Fixture<?>> foundations(ClusterNetwork network, Instant now) {
    List<Fixture<?>> fixtures = new ArrayList<>();
    for (String name : List.of("default", "kube-system", "kube-public", "kube-node-lease")) {
      fixtures.add(Fixture.of(Namespace.TYPE.named(ObjectKey.cluster(name))));
    }
    ServiceCIDR range =
        ServiceCIDR.TYPE
            .named(ObjectKey.cluster("kubernetes"))
            .editSpec(spec -> spec.addToCidrs(network.services().toString()));
    fixtures.add(
        Fixture.of(
            StatusConditions.set(
                range,
                StatusConditions.of("Ready", "True", "", "Kubernetes Service CIDR is ready"),
                now)));
    fixtures.add(
        priority(
            "system-cluster-critical",
            HIGHEST_PRIORITY,
            "For pods that the cluster needs on some node."));
    fixtures.add(
        priority(
            "system-node-critical",
            HIGHEST_PRIORITY + 1000,
            "For pods that must stay on their node."));
    return fixtures;
  }

  static List<Fixture<?>> services(ServerConfig config) {
    return List.of(apiService(config), dnsService(config.network()));
  }

  /// Where the API's Service leads, wherever that is at the time.
  static List<Fixture<?>> apiBackends(Supplier<List<IpAddress>> servers, int port) {
    return List.of(apiEndpoints(servers, port), apiSlice(servers, port));
  }

  private static Fixture<PriorityClass> priority(String name, int value, String description) {
    return Fixture.of(
        PriorityClass.TYPE
            .named(ObjectKey.cluster(name))
            .withValue(value)
            .withDescription(description));
  }

  private static Fixture<Service> apiService(ServerConfig config) {
    List<ServicePort> ports = List.of(port("https", "TCP", 443, config.port()));
    Service service =
        Service.TYPE
            .named(API)
            .editMetadata(
                metadata ->
                    metadata
                        .putInLabels("component", "apiserver")
                        .putInLabels("provider", "kubernetes"))
            .editSpec(
                spec ->
                    spec.withClusterIP(config.network().apiAddress().toString()).withPorts(ports));
    return new Fixture<>(
        service,
        present ->
            present.editSpec(
                spec -> spec.type().equals("ClusterIP") ? spec.withPorts(ports) : spec));
  }

  /// It has no selector and no endpoints, because each node answers for it.
  private static Fixture<Service> dnsService(ClusterNetwork network) {
    return Fixture.of(
        Service.TYPE
            .named(new ObjectKey("kube-system", "kube-dns"))
            .editMetadata(metadata -> metadata.putInLabels("k8s-app", "kube-dns"))
            .editSpec(
                spec ->
                    spec.withClusterIP(network.dnsAddress().toString())
                        .addToPorts(port("dns", "UDP", 53, 53))
                        .addToPorts(port("dns-tcp", "TCP", 53, 53))));
  }

  private static Fixture<Endpoints> apiEndpoints(Supplier<List<IpAddress>> servers, int port) {
    Supplier<EndpointSubset> subset =
        () ->
            EndpointSubset.EMPTY
                .withAddresses(
                    servers.get().stream()
                        .map(server -> EndpointAddress.EMPTY.withIp(server.toString()))
                        .toList())
                .addToPorts(
                    EndpointPort.EMPTY.withName("https").withProtocol("TCP").withPort(port));
    UnaryOperator<Endpoints> fill =
        endpoints ->
            endpoints
                .withSubsets(List.of(subset.get()))
                .editMetadata(
                    metadata ->
                        metadata.putInLabels("endpointslice.kubernetes.io/skip-mirror", "true"));
    return new Fixture<>(fill.apply(Endpoints.TYPE.named(API)), fill);
  }

  private static Fixture<EndpointSlice> apiSlice(Supplier<List<IpAddress>> servers, int port) {
    UnaryOperator<EndpointSlice> fill =
        slice ->
            slice
                .editMetadata(
                    metadata -> metadata.putInLabels("kubernetes.io/service-name", API.name()))
                .withAddressType(servers.get().getFirst().isV6() ? "IPv6" : "IPv4")
                .withEndpoints(
                    servers.get().stream()
                        .map(
                            server ->
                                Endpoint.EMPTY
                                    .addToAddresses(server.toString())
                                    .withConditions(EndpointConditions.EMPTY.withReady(true)))
                        .toList())
                .withPorts(
                    List.of(
                        kemudi.model.api.discovery.EndpointPort.EMPTY
                            .withName("https")
                            .withProtocol("TCP")
                            .withPort(port)));
    return new Fixture<>(fill.apply(EndpointSlice.TYPE.named(API)), fill);
  }

  private static ServicePort port(String name, String protocol, int port, int target) {
    return ServicePort.EMPTY
        .withName(name)
        .withProtocol(protocol)
        .withPort(port)
        .withTargetPort(IntOrString.of(target));
  }
}
