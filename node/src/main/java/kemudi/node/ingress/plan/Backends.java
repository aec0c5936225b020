package kemudi.node.ingress.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointConditions;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.ingress.Handling.Protocol;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.Source;
import kemudi.model.ingress.Upstream;
import kemudi.model.ingress.Upstream.Target;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.IntOrString;
import kemudi.node.ingress.plan.Backend.Gap;
import kemudi.node.ingress.plan.Members.Member;

/// Follows sites through Services and EndpointSlices to pods.
///
/// @param isFrontDoor whether a request sent there would come back in, again and again
public record Backends(
    Function<ObjectKey, Optional<Service>> services,
    Function<ObjectKey, List<EndpointSlice>> slices,
    Predicate<Member> isFrontDoor) {
  /// The node itself, its cloud's metadata, and what is no single machine.
  private static final List<Cidr> OUT_OF_BOUNDS =
      Stream.of("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3")
          .map(Cidr::parse)
          .toList();

  /// The sites by the names of their backends, in their order.
  public static Map<String, Site> named(List<Site> sites) {
    Map<String, Site> named = new LinkedHashMap<>();
    for (Site site : sites) {
      Source source = site.upstream().source();
      String name =
          String.join(
              ":",
              source.kind().toLowerCase(Locale.ROOT),
              source.key().namespace(),
              source.key().name(),
              Integer.toHexString((site.exact() + site.place()).hashCode()));
      named.put(named.containsKey(name) ? name + "." + named.size() : name, site);
    }
    return named;
  }

  public Backend backend(String name, Site site) {
    Upstream upstream = site.upstream();
    Protocol protocol = upstream.handling().protocol();
    if (protocol == Protocol.AS_DECLARED) {
      String declared =
          upstream.targets().stream()
              .flatMap(target -> servicePort(upstream, target).stream())
              .findFirst()
              .map(port -> port.appProtocolOr(""))
              .orElse("");
      protocol =
          switch (declared.toLowerCase(Locale.ROOT)) {
            case "https", "kubernetes.io/wss" -> Protocol.HTTPS;
            case "kubernetes.io/h2c", "h2c", "grpc" -> Protocol.HTTP2;
            default -> Protocol.HTTP;
          };
    }
    String verifiedName = "";
    if (protocol == Protocol.REENCRYPT && upstream.handling().authority().isEmpty()) {
      ObjectKey service = upstream.targets().getFirst().service();
      verifiedName = service.name() + "." + service.namespace() + ".svc";
    }
    Gap gap =
        upstream.targets().stream()
            .map(target -> gap(upstream, target))
            .max(Comparator.naturalOrder())
            .orElse(Gap.SERVICE);
    return new Backend(
        name,
        site.host(),
        site.path(),
        site.exact(),
        upstream.handling(),
        protocol,
        verifiedName,
        gap);
  }

  private Gap gap(Upstream upstream, Target target) {
    Optional<Service> service = services.apply(target.service());
    if (service.isEmpty()) {
      return Gap.SERVICE;
    }
    if (service.get().spec().type().equals("ExternalName")) {
      return Gap.EXTERNAL_NAME;
    }
    // A Service that names its pods' port does not say which number that is.
    boolean maybeNamed =
        podPort(upstream, target).isPresent()
            && service.get().spec().ports().stream()
                .anyMatch(port -> port.targetPort() instanceof IntOrString.Text);
    if (servicePort(upstream, target).isEmpty() && !maybeNamed) {
      return Gap.PORT;
    }
    return target.weight() == 0 ? Gap.WEIGHT : Gap.READY_PODS;
  }

  /// Each Service gets its share, however many pods it has.
  public Members members(Upstream upstream) {
    Map<Member, Double> shares = new LinkedHashMap<>();
    for (Target target : upstream.targets()) {
      if (gap(upstream, target) == Gap.READY_PODS && !upstream.handling().closed()) {
        List<Member> pods = pods(upstream, target);
        pods.forEach(pod -> shares.merge(pod, (double) target.weight() / pods.size(), Double::sum));
      }
    }
    double most = shares.values().stream().max(Comparator.naturalOrder()).orElse(1.0);
    Map<Member, Integer> weights = new LinkedHashMap<>();
    shares.forEach(
        (pod, share) ->
            weights.put(
                pod, Math.clamp(Math.round(share / most * Members.HEAVIEST), 1, Members.HEAVIEST)));
    return new Members(weights);
  }

  /// The ready ones, or else those that still serve while they end.
  private List<Member> pods(Upstream upstream, Target target) {
    List<Member> ready = pods(upstream, target, state -> state.readyOr(true));
    return ready.isEmpty() ? pods(upstream, target, state -> state.servingOr(false)) : ready;
  }

  private List<Member> pods(
      Upstream upstream, Target target, Predicate<EndpointConditions> wanted) {
    List<Member> pods = new ArrayList<>();
    for (EndpointSlice slice : slices.apply(target.service())) {
      int port = slicePort(slice, upstream, target);
      for (Endpoint endpoint : slice.endpoints()) {
        if (port > 0 && wanted.test(endpoint.conditions())) {
          endpoint.addresses().stream()
              .limit(1)
              .flatMap(address -> IpAddress.tryParseV4(address).stream())
              .filter(address -> OUT_OF_BOUNDS.stream().noneMatch(range -> range.contains(address)))
              .map(address -> new Member(address, port))
              .filter(isFrontDoor.negate())
              .forEach(pods::add);
        }
      }
    }
    return pods.stream().distinct().toList();
  }

  /// The pods' port in one slice, or 0.
  private int slicePort(EndpointSlice slice, Upstream upstream, Target target) {
    Optional<Integer> number = podPort(upstream, target);
    Optional<String> name = servicePort(upstream, target).map(ServicePort::name);
    return Stream.concat(
            slice.ports().stream().filter(port -> number.equals(Optional.of(port.portOr(0)))),
            slice.ports().stream().filter(port -> name.equals(Optional.of(port.nameOr("")))))
        .filter(port -> port.protocolOr("TCP").equals("TCP"))
        .map(port -> port.portOr(0))
        .filter(port -> port <= 0xffff)
        .findFirst()
        .orElse(0);
  }

  /// A number in a Route means the pods' port, and only failing that the Service's.
  private static Optional<Integer> podPort(Upstream upstream, Target target) {
    return upstream.source().isRoute()
            && target.port().orElse(null) instanceof IntOrString.Int(int number)
        ? Optional.of(number)
        : Optional.empty();
  }

  private Optional<ServicePort> servicePort(Upstream upstream, Target target) {
    List<ServicePort> ports =
        services.apply(target.service()).orElse(Service.EMPTY).spec().ports().stream()
            .filter(port -> port.protocol().equals("TCP"))
            .toList();
    Predicate<ServicePort> isNamed =
        port ->
            switch (target.port().orElse(null)) {
              case null -> true;
              case IntOrString.Int(int number) -> port.port() == number;
              case IntOrString.Text(String name) -> port.name().equals(name);
            };
    return Stream.concat(
            ports.stream()
                .filter(
                    port ->
                        upstream.source().isRoute()
                            && target.port().isPresent()
                            && target.port().get().equals(port.targetPort())),
            ports.stream().filter(isNamed))
        .findFirst();
  }
}
