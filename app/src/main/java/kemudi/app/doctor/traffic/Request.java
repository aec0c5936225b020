package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.Outcome;

/// The calls to one Service that a walk follows.
///
/// @param from the chosen caller; without one, some nodes call
record Request(
    Sight sight,
    Service service,
    List<ServicePort> ports,
    Optional<Caller> from,
    Approach approach) {
  /// How many endpoints of a port stand for all of them.
  private static final int MOST_BACKENDS = 6;

  /// How the Service is come to.
  sealed interface Approach {
    /// In a look at the whole cluster, where nobody has said that it should answer.
    record InPassing() implements Approach {}

    /// By every way that it offers.
    record AnyWay() implements Approach {}

    record ByName(String name) implements Approach {}

    record ByAddress(Frontend frontend) implements Approach {}

    /// From the front door, which calls the pods itself.
    record ByDoor() implements Approach {}
  }

  /// What a client calls.
  ///
  /// @param node the one whose address it is, or ""
  record Frontend(ServicePort port, Dock dock, Kind kind, String node) {
    enum Kind {
      CLUSTER,
      NODE_PORT,
      BALANCER,
      EXTERNAL_ADDRESS
    }
  }

  Suspect suspect() {
    return Suspect.of(service);
  }

  /// Whether its callers are known to be meant to get through. A policy that keeps out a node that
  /// doctor merely chose is no fault.
  boolean isMeant() {
    return from.isPresent()
        || switch (approach) {
          case Approach.ByDoor _ -> true;
          case Approach.ByAddress(var frontend) -> frontend.kind() != Frontend.Kind.CLUSTER;
          case Approach.InPassing _, Approach.AnyWay _, Approach.ByName _ -> false;
        };
  }

  boolean isHeadless() {
    return IpAddress.tryParseV4(service.spec().clusterIP()).isEmpty();
  }

  /// A headless Service often lists a port only because tools ask for one.
  boolean portsMatter() {
    return isMeant() || approach instanceof Approach.ByName || !isHeadless();
  }

  List<Caller> callers() {
    return Caller.orNodes(sight, from);
  }

  List<Backend> backends(ServicePort port) {
    return Backend.of(sight, service, port);
  }

  /// Some endpoints of each port, from as many nodes and workloads as may be.
  List<Backend> sample() {
    return ports.stream()
        .flatMap(
            port -> {
              Set<String> seen = new HashSet<>();
              Map<Boolean, List<Backend>> novel =
                  backends(port).stream()
                      .collect(
                          Collectors.partitioningBy(
                              backend ->
                                  seen.add(
                                      backend.node()
                                          + " "
                                          + backend
                                              .pod()
                                              .flatMap(Pod::controller)
                                              .map(OwnerReference::uid))));
              return Stream.of(true, false)
                  .flatMap(first -> novel.getOrDefault(first, List.of()).stream())
                  .limit(MOST_BACKENDS);
            })
        .toList();
  }

  List<Leg> legs() {
    List<Backend> sample = portsMatter() ? sample() : List.of();
    return sample.isEmpty()
        ? List.of()
        : callers().stream()
            .flatMap(caller -> sample.stream().map(backend -> new Leg(sight, caller, backend)))
            .toList();
  }

  /// The legs that ought to work.
  List<Leg> expectedLegs() {
    return legs().stream().filter(leg -> isMeant() || leg.deniedIn().isEmpty()).toList();
  }

  List<Frontend> frontends() {
    return switch (approach) {
      case Approach.ByDoor _ -> List.of();
      case Approach.ByAddress(var frontend) -> List.of(frontend);
      case Approach.ByName _ -> inside();
      case Approach.AnyWay _, Approach.InPassing _ ->
          from.isPresent()
              ? inside()
              : Stream.concat(
                      inside().stream(),
                      outside(sight, service).stream()
                          .filter(frontend -> !frontend.node().isEmpty()))
                  .toList();
    };
  }

  private List<Frontend> inside() {
    return inside(service).stream().filter(frontend -> ports.contains(frontend.port())).toList();
  }

  static List<Frontend> inside(Service service) {
    return IpAddress.tryParseV4(service.spec().clusterIP()).stream()
        .flatMap(
            address ->
                service.spec().ports().stream()
                    .map(
                        port ->
                            new Frontend(
                                port,
                                new Dock(address, port.protocol(), port.port()),
                                Frontend.Kind.CLUSTER,
                                "")))
        .toList();
  }

  /// What a Service offers to clients outside the cluster.
  static List<Frontend> outside(Sight sight, Service service) {
    List<Frontend> all = new ArrayList<>();
    List<Caller.OnNode> nodes =
        Verdicts.unlessForbidden(() -> Caller.OnNode.ready(sight), List.of());
    for (ServicePort port : service.spec().ports()) {
      BiConsumer<String, Frontend.Kind> add =
          (text, kind) ->
              IpAddress.tryParseV4(text)
                  .ifPresent(
                      address -> {
                        String node =
                            nodes.stream()
                                .filter(each -> each.address().equals(address))
                                .map(Caller::node)
                                .findFirst()
                                .orElse("");
                        all.add(
                            new Frontend(
                                port,
                                new Dock(
                                    address,
                                    port.protocol(),
                                    kind == Frontend.Kind.NODE_PORT
                                        ? port.nodePort()
                                        : port.port()),
                                kind,
                                node));
                      });
      if (port.nodePort() > 0) {
        nodes.forEach(node -> add.accept(node.address().toString(), Frontend.Kind.NODE_PORT));
      }
      service
          .status()
          .loadBalancer()
          .ingress()
          .forEach(ingress -> add.accept(ingress.ip(), Frontend.Kind.BALANCER));
      service
          .spec()
          .externalIPs()
          .forEach(address -> add.accept(address, Frontend.Kind.EXTERNAL_ADDRESS));
    }
    return all;
  }

  /// Whether a traffic policy has this node refuse what comes to a frontend.
  boolean isRefusedOn(String node, Frontend frontend) {
    String policy =
        frontend.kind() == Frontend.Kind.CLUSTER
            ? service.spec().internalTrafficPolicyOr("")
            : service.spec().externalTrafficPolicy();
    return policy.equals("Local")
        && !node.isEmpty()
        && backends(frontend.port()).stream().noneMatch(backend -> backend.node().equals(node));
  }

  /// Whether the Service's source ranges keep an address from a frontend.
  boolean isBarred(IpAddress source, Frontend frontend) {
    List<String> stated = service.spec().loadBalancerSourceRanges();
    List<Cidr> ranges =
        (stated.isEmpty()
                ? Stream.of(
                    service
                        .annotations()
                        .getOrDefault("service.beta.kubernetes.io/load-balancer-source-ranges", "")
                        .split(",", -1))
                : stated.stream())
            .flatMap(text -> Cidr.tryParse(text.strip()).stream())
            .toList();
    return frontend.kind() == Frontend.Kind.BALANCER
        && !ranges.isEmpty()
        && ranges.stream().noneMatch(range -> range.contains(source));
  }

  /// One caller's call to one frontend.
  record Call(Caller caller, Frontend frontend) {
    /// The node whose rules translate it.
    String node() {
      return frontend.node().isEmpty() ? caller.node() : frontend.node();
    }
  }

  /// The calls that ought to work. A node's own port is called from another node, if there is one.
  List<Call> calls() {
    List<Frontend> served =
        frontends().stream().filter(frontend -> !backends(frontend.port()).isEmpty()).toList();
    if (served.isEmpty()) {
      return List.of();
    }
    List<Caller> callers = callers();
    boolean guarded =
        !isMeant()
            && sample().stream()
                .flatMap(backend -> backend.isolatedPod().stream())
                .anyMatch(
                    pod ->
                        !new Policies(sight).isolating(Policies.Direction.INGRESS, pod).isEmpty());
    return served.stream()
        .flatMap(
            frontend ->
                (frontend.node().isEmpty()
                        ? callers.stream()
                        : callers.stream()
                            .sorted(
                                Comparator.comparing(
                                    caller -> caller.node().equals(frontend.node())))
                            .limit(1))
                    .map(caller -> new Call(caller, frontend)))
        .filter(
            call ->
                !isRefusedOn(call.node(), call.frontend())
                    && !isBarred(call.caller().address(), call.frontend()))
        .filter(
            call ->
                !guarded
                    || (call.frontend().node().isEmpty()
                        && backends(call.frontend().port()).stream()
                            .allMatch(backend -> backend.node().equals(call.node()))))
        .toList();
  }

  /// What the call really does, if it is by TCP.
  Optional<Outcome> outcome(Call call) {
    Dock dock = call.frontend().dock();
    return dock.isTcp()
        ? Optional.of(call.caller().ask(sight, new ConnectProbe(dock.address(), dock.port())))
        : Optional.empty();
  }

  boolean isProven(Call call) {
    return outcome(call).equals(Optional.of(Outcome.ANSWERED));
  }

  /// The JSON pointer of one field of a port.
  String pointer(ServicePort port, String field) {
    return "/spec/ports/" + service.spec().ports().indexOf(port) + "/" + field;
  }
}
