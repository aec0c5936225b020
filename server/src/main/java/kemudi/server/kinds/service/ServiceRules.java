package kemudi.server.kinds.service;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.LoadBalancerStatus;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.PortRange;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The Service kind.
final class ServiceRules implements KindRules<Service> {
  private static final Traits TRAITS =
      Traits.USUAL
          .named(NameRule.DNS_1035_LABEL)
          .shortNames("svc")
          .inCategories("all")
          .with(Trait.CREATED_BY_UPDATE, Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  private final ClusterIps clusterIps;
  private final Supplier<PortRange> nodePortRange;
  private final Supplier<List<Node>> nodes;
  private final RandomGenerator random;
  private final List<Subresource<Service>> streams;

  ServiceRules(
      Cidr addresses,
      Supplier<PortRange> nodePortRange,
      Supplier<List<Node>> nodes,
      RandomGenerator random,
      List<Subresource<Service>> streams) {
    this.streams = streams;
    this.clusterIps = new ClusterIps(addresses, random);
    this.nodePortRange = nodePortRange;
    this.nodes = nodes;
    this.random = random;
  }

  @Override
  public ResourceType<Service> type() {
    return Service.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Service withDefaults(Service service) {
    return ServiceDefaults.of(service);
  }

  @Override
  public Service prepareCreate(Service service, WriteContext context) {
    return allocate(service, ServiceSpec.EMPTY, context);
  }

  @Override
  public Service prepareUpdate(Service sent, Service old, WriteContext context) {
    Service service =
        allocate(
                sent.editSpec(spec -> ServiceUpdates.keepAllocated(spec, old.spec())),
                old.spec(),
                context)
            .editSpec(spec -> ServiceUpdates.dropUnneeded(spec, old.spec()));
    return ServiceTypes.isLoadBalancer(service.spec())
        ? service
        : service.editStatus(status -> status.withLoadBalancer(LoadBalancerStatus.EMPTY));
  }

  /// Only chooses: the commit takes what [#claims] then names, or loses a race and comes here
  /// again.
  private Service allocate(Service service, ServiceSpec old, WriteContext context) {
    FieldErrors errors = new FieldErrors();
    ServiceSpec spec = clusterIps.assign(service.spec(), old, context, errors.at("spec"));
    errors.throwIfAny(type(), service.name());
    spec =
        new NodePorts(nodePortRange.get(), nodes, random, old, context)
            .assign(spec, errors.at("spec"));
    errors.throwIfAny(type(), service.name());
    return service.withSpec(spec);
  }

  @Override
  public void validate(Service service, FieldErrors errors) {
    ServiceChecks.validate(service, errors);
  }

  @Override
  public void validateUpdate(Service service, Service old, FieldErrors errors) {
    ServiceChecks.update(service.spec(), old.spec(), errors.at("spec"));
  }

  @Override
  public List<String> warnings(Service service) {
    return ServiceChecks.warnings(service);
  }

  @Override
  public Set<String> claims(Service service) {
    return Stream.concat(
            service.spec().clusterIPs().stream()
                .flatMap(each -> IpAddress.tryParse(each).stream())
                .map(ClusterIps::claim),
            NodePorts.of(service.spec()).stream().map(NodePorts::claim))
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public List<Subresource<Service>> subresources() {
    Subresource<Service> status =
        Subresource.<Service>status((service, _, errors) -> ServiceChecks.status(service, errors));
    return Stream.concat(streams.stream(), Stream.of(status)).toList();
  }

  @Override
  public List<Column<Service>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Type", service -> service.spec().type()),
        Column.text("Cluster-IP", service -> Column.orNone(service.spec().clusterIP())),
        Column.text("External-IP", ServiceRules::externalAddresses),
        Column.text(
            "Port(s)",
            service ->
                Column.orNone(
                    service.spec().ports().stream()
                        .map(ServiceRules::shown)
                        .collect(joining(",")))),
        Column.age(),
        Column.<Service>text(
                "Selector",
                service -> Column.orNone(Selector.of(service.spec().selector()).toString()))
            .wide());
  }

  private static String shown(ServicePort port) {
    return port.port() + (port.nodePort() > 0 ? ":" + port.nodePort() : "") + "/" + port.protocol();
  }

  private static String externalAddresses(Service service) {
    ServiceSpec spec = service.spec();
    if (!ServiceTypes.needsClusterIp(spec)) {
      return spec.externalName();
    }
    Stream<String> balancers =
        service.status().loadBalancer().ingress().stream()
            .map(each -> each.ip().isEmpty() ? each.hostname() : each.ip())
            .filter(each -> !each.isEmpty())
            .distinct()
            .sorted();
    String all = Stream.concat(balancers, spec.externalIPs().stream()).collect(joining(","));
    return all.isEmpty() && ServiceTypes.isLoadBalancer(spec) ? "<pending>" : Column.orNone(all);
  }

  @Override
  public Map<String, Function<Service, String>> selectableFields() {
    return Map.of(
        "spec.clusterIP",
        service -> service.spec().clusterIP(),
        "spec.type",
        service -> service.spec().type());
  }
}
