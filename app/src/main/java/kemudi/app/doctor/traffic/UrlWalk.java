package kemudi.app.doctor.traffic;

import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.nodes.ReadyCheck;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.ingress.DoorReport;
import kemudi.model.ingress.Hosts;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.probe.Dock;
import kemudi.model.probe.LookupProbe;
import kemudi.model.workload.PodFacts;
import kemudi.node.network.kernel.Links;
import kemudi.node.network.peers.Member;

/// Finds what in the cluster a URL stands for, and walks that.
///
/// @param namespace the one that a bare Service name is in
record UrlWalk(Sight sight, Url url, String namespace, Optional<Caller> from) {
  private static final Pattern SERVICE_NAME =
      Pattern.compile("(?:[^.]+\\.)?([^.]+)\\.([^.]+)\\.svc(?:\\..*)?");

  List<Trail> trails() {
    return byServiceName().or(this::bySite).orElseGet(this::byAddress);
  }

  private <T extends Resource<T>> List<T> all(ResourceType<T> type) {
    return Verdicts.unlessForbidden(
            () -> Optional.of(sight.list(type, "")), Optional.<List<T>>empty())
        .orElseGet(() -> sight.list(type, namespace));
  }

  private List<Node> nodes() {
    return Verdicts.unlessForbidden(() -> sight.list(Node.TYPE, ""), List.of());
  }

  private List<Trail> stopped(String label, Finding finding) {
    return List.of(ServiceWalk.stoppedAt(url.toString(), label, finding));
  }

  private Optional<List<Trail>> byServiceName() {
    Matcher full = SERVICE_NAME.matcher(url.name());
    List<String> labels = List.of(url.name().split("\\.", -1));
    boolean certain = full.matches();
    if (!certain && labels.size() > 2) {
      return Optional.empty();
    }
    ObjectKey key =
        certain
            ? new ObjectKey(full.group(2), full.group(1))
            : new ObjectKey(labels.size() == 2 ? labels.getLast() : namespace, labels.getFirst());
    Optional<Service> service =
        certain
            ? sight.find(Service.TYPE, key)
            : Verdicts.unlessForbidden(() -> sight.find(Service.TYPE, key), Optional.empty());
    if (service.isEmpty()) {
      boolean meant =
          certain
              || (labels.size() == 1
                  ? nodeNamed().isEmpty()
                      && !url.name().equals("localhost")
                      && siteOwners().isEmpty()
                      && resolve().isEmpty()
                  : all(Service.TYPE).stream()
                      .anyMatch(other -> other.namespace().equals(key.namespace())));
      return meant
          ? Optional.of(stopped("service", ServiceWalk.missing(sight, key)))
          : Optional.empty();
    }
    // A node stands for the pods of the Service's own namespace.
    String name =
        labels.size() == 1 && from.filter(Caller.InPod.class::isInstance).isEmpty()
            ? key.name() + "." + key.namespace()
            : url.host();
    return Optional.of(toService(service.get(), new Request.Approach.ByName(name)));
  }

  private List<Trail> toService(Service service, Request.Approach approach) {
    Request any = new Request(sight, service, service.spec().ports(), from, approach);
    // Nothing translates the port of a headless Service: callers use the pods' own.
    List<ServicePort> ports =
        service.spec().ports().stream()
            .filter(
                port ->
                    any.isHeadless()
                        ? any.backends(port).stream()
                            .allMatch(backend -> backend.dock().port() == url.port())
                        : port.port() == url.port())
            .toList();
    if (!ports.isEmpty() || service.spec().type().equals("ExternalName")) {
      return List.of(ServiceWalk.of(new Request(sight, service, ports, from, approach)));
    }
    if (any.isHeadless() && approach instanceof Request.Approach.ByName(String name)) {
      return List.of(
          new AddressWalk(sight, url, from)
              .named(new NameCheck(sight, from, name, Optional.of(service))));
    }
    String offered = Words.list(service.spec().ports().stream().map(ServicePort::port));
    return stopped(
        "service",
        TrafficCode.SERVICE_PORT_UNKNOWN.at(
            Suspect.of(service),
            "Service %s has no port %d. Callers use its own port, %s, not its pods' port or its node port."
                .formatted(service.name(), url.port(), offered),
            "Call %s:%s instead."
                .formatted(
                    url.host(),
                    service.spec().ports().isEmpty()
                        ? "PORT"
                        : service.spec().ports().getFirst().port())));
  }

  private List<Resource<?>> sources() {
    return Stream.<Resource<?>>concat(all(Ingress.TYPE).stream(), all(Route.TYPE).stream())
        .toList();
  }

  private List<Resource<?>> siteOwners() {
    String domain = IngressCheck.domain(sight);
    return sources().stream()
        .filter(
            object ->
                Hosts.askedBy(object, domain).stream()
                    .anyMatch(host -> Hosts.covers(host, url.name())))
        .toList();
  }

  private boolean isForTheDoor() {
    return url.port() == Ports.HTTP || url.port() == Ports.HTTPS;
  }

  private Optional<List<Trail>> bySite() {
    List<Resource<?>> owners = isForTheDoor() ? siteOwners() : List.of();
    return owners.isEmpty()
        ? Optional.empty()
        : Optional.of(new SiteWalk(sight, url, from).among(owners, resolve(), nodes()));
  }

  private Optional<Node> nodeNamed() {
    return nodes().stream().filter(node -> node.name().equals(url.name())).findFirst();
  }

  /// The address that the caller gets, or without one, this machine.
  private Optional<IpAddress> resolve() {
    return IpAddress.tryParseV4(url.name())
        .or(
            () ->
                url.name().equals("localhost") ? Optional.of(IpAddress.LOOPBACK) : Optional.empty())
        .or(
            () ->
                from.isPresent()
                    ? new NameCheck(sight, from, url.host(), Optional.empty())
                        .addressFor(from.get())
                    : resolveHere());
  }

  private Optional<IpAddress> resolveHere() {
    FutureTask<InetAddress[]> lookup = new FutureTask<>(() -> InetAddress.getAllByName(url.host()));
    Thread.ofPlatform().daemon().start(lookup); // the C library cannot be interrupted
    try {
      return Stream.of(lookup.get(LookupProbe.PATIENCE.toMillis(), TimeUnit.MILLISECONDS))
          .map(IpAddress::of)
          .filter(address -> !address.isV6())
          .findFirst();
    } catch (ExecutionException | TimeoutException _) {
      return Optional.empty();
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  private List<Trail> byAddress() {
    AddressWalk plain = new AddressWalk(sight, url, from);
    Optional<IpAddress> resolved = nodeNamed().flatMap(Member::addressOf).or(this::resolve);
    Optional<Caller.OnNode> node = resolved.flatMap(this::nodeAt);
    IpAddress address = node.map(Caller::address).or(() -> resolved).orElse(IpAddress.ANY);
    Dock dock = new Dock(address, "TCP", url.port());
    for (Service service : all(Service.TYPE)) {
      Optional<Request.Frontend> frontend =
          Stream.concat(Request.inside(service).stream(), Request.outside(sight, service).stream())
              .filter(
                  each -> each.dock().address().equals(address) && each.dock().port() == url.port())
              .min(Comparator.comparing(each -> !each.dock().isTcp()));
      if (frontend.isPresent()) {
        return List.of(
            ServiceWalk.of(
                new Request(
                    sight,
                    service,
                    List.of(frontend.get().port()),
                    from,
                    new Request.Approach.ByAddress(frontend.get()))));
      }
      if (service.spec().clusterIP().equals(address.toString())) {
        return toService(service, new Request.Approach.AnyWay());
      }
    }
    if (node.isEmpty()) {
      Optional<Pod> pod =
          all(Pod.TYPE).stream()
              .filter(
                  each ->
                      PodFacts.isActive(each) && each.status().podIP().equals(address.toString()))
              .findFirst();
      return List.of(
          pod.isPresent()
              ? plain.toPod(pod.get(), dock)
              : IpAddress.tryParseV4(url.name()).isPresent() || address.isLoopback()
                  ? plain.outside(dock)
                  : plain.named(new NameCheck(sight, from, url.host(), Optional.empty())));
    }
    Trail state =
        sight.walk("node/" + node.get().node(), List.of(new ReadyCheck(sight, node.get().node())));
    if (!state.findings().isEmpty()) {
      return List.of(state);
    }
    if (isForTheDoor()
        && nodes().stream()
            .anyMatch(
                each ->
                    each.name().equals(node.get().node())
                        && DoorReport.on(each).ports().contains(url.port()))) {
      return new SiteWalk(sight, url, from).among(sources(), resolved, nodes());
    }
    return new NodePortWalk(sight, url, from, node.get()).trails(all(Service.TYPE), all(Pod.TYPE));
  }

  /// Localhost is the node that the caller is on, unless it has a network of its own.
  private Optional<Caller.OnNode> nodeAt(IpAddress address) {
    return nodes().stream()
        .filter(
            node ->
                address.isLoopback()
                    ? from.map(
                            caller ->
                                caller.isolatedPod().isEmpty() && caller.node().equals(node.name()))
                        .orElseGet(() -> Member.addressOf(node).filter(Links::isLocal).isPresent())
                    : node.status().addresses().stream()
                        .anyMatch(each -> each.address().equals(address.toString())))
        .flatMap(node -> Caller.OnNode.of(node).stream())
        .findFirst();
  }
}
