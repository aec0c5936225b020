package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.SocketsProbe;
import kemudi.model.workload.PodFacts;

/// A call that goes straight to an address, with no Service on the way.
record AddressWalk(Sight sight, Url url, Optional<Caller> from) {
  /// One hop whose verdict is worked out in place.
  private record Hop(String label, Supplier<Verdict> verdict) implements Check {
    @Override
    public Verdict examine() {
      return verdict.get();
    }
  }

  Trail toPod(Pod pod, Dock dock) {
    Backend backend = new Backend(ServicePort.EMPTY, dock, pod.spec().nodeName(), Optional.of(pod));
    return walk(
        Suspect.of(pod),
        () ->
            legsTo(backend).stream()
                .filter(leg -> from.isPresent() || leg.deniedIn().isEmpty())
                .toList(),
        List.of(new Hop("socket", () -> socket(pod, dock))));
  }

  Trail toNode(Caller.OnNode node, Dock called, Dock reached) {
    Backend backend = new Backend(ServicePort.EMPTY, called, node.node(), Optional.empty());
    return walk(
        node.suspect(),
        () -> legsTo(backend),
        from.isPresent()
            ? List.of()
            : List.of(
                new OwnCallCheck(
                    sight, node.suspect(), node.node(), called, () -> Optional.of(reached))));
  }

  Trail outside(Dock dock) {
    return walk(
        host(),
        () -> legsTo(new Backend(ServicePort.EMPTY, dock, "", Optional.empty())),
        List.of());
  }

  /// Each caller calls the address that it finds for a name.
  Trail named(NameCheck name) {
    Trail lookup = sight.walk(title(), List.of(name));
    if (!(lookup.steps().getFirst().verdict() instanceof Verdict.Sound)) {
      return lookup;
    }
    Trail call =
        walk(
            host(),
            () ->
                Caller.orNodes(sight, from).stream()
                    .flatMap(
                        caller ->
                            name
                                .addressFor(caller)
                                .map(
                                    address ->
                                        new Leg(sight, caller, backendAt(address, name.service())))
                                .stream())
                    .toList(),
            List.of());
    return new Trail(
        title(), Stream.concat(lookup.steps().stream(), call.steps().stream()).toList());
  }

  private Backend backendAt(IpAddress address, Optional<Service> service) {
    Optional<Pod> pod =
        service.stream()
            .flatMap(it -> sight.list(Pod.TYPE, it.namespace()).stream())
            .filter(
                each -> PodFacts.isActive(each) && each.status().podIP().equals(address.toString()))
            .findFirst();
    return new Backend(
        ServicePort.EMPTY,
        new Dock(address, "TCP", url.port()),
        pod.map(it -> it.spec().nodeName()).orElse(""),
        pod);
  }

  private Suspect host() {
    return new Suspect("host", "", url.name());
  }

  private String title() {
    return from.map(caller -> caller.suspect() + " to ").orElse("") + url;
  }

  private List<Leg> legsTo(Backend backend) {
    return Caller.orNodes(sight, from).stream()
        .map(caller -> new Leg(sight, caller, backend))
        .toList();
  }

  private Trail walk(Suspect object, Supplier<List<Leg>> legs, List<Check> more) {
    List<Check> checks =
        new ArrayList<>(
            List.of(
                new Hop(
                    "policy",
                    () ->
                        Verdict.of(
                            Stream.concat(
                                    PolicyCheck.outgoing(legs.get()).stream(),
                                    PolicyCheck.incoming(legs.get()).stream())
                                .toList(),
                            "none is in the way")),
                new Verdicts.IfAllowed(
                    new Hop(
                        "firewall",
                        () ->
                            Verdicts.onEach(
                                sight,
                                legs.get(),
                                (Leg leg) ->
                                    Verdict.of(
                                        FirewallCheck.along(leg),
                                        "no other program's rules are in the way")))),
                new Verdicts.IfAllowed(new CrossingCheck(sight, legs))));
    checks.addAll(more);
    checks.add(
        new Hop(
            "connection",
            () ->
                Verdicts.onEach(
                    sight,
                    legs.get(),
                    (Leg leg) ->
                        Verdict.of(
                            leg
                                .outcome()
                                .filter(outcome -> outcome != Outcome.ANSWERED)
                                .map(
                                    outcome ->
                                        ConnectionCheck.failed(
                                            object,
                                            ConnectionCheck.sentence(leg.toString(), outcome)))
                                .stream()
                                .toList(),
                            leg.backend() + " answers"))));
    return ConnectionCheck.explained(sight.walk(title(), checks));
  }

  private Verdict socket(Pod pod, Dock dock) {
    if (sight.ask(pod, new ConnectProbe(dock.address(), dock.port())) == Outcome.ANSWERED) {
      return new Verdict.Sound("listening on " + dock.port() + "/TCP");
    }
    List<Dock> sockets = sight.ask(pod, new SocketsProbe()).stream().filter(Dock::isTcp).toList();
    boolean narrow =
        sockets.stream()
            .anyMatch(socket -> socket.port() == dock.port() && socket.address().isLoopback());
    return Verdict.broken(
        (narrow ? TrafficCode.LISTENS_ON_LOOPBACK : TrafficCode.NOT_LISTENING)
            .at(
                Suspect.of(pod),
                "Pod %s is called at %s, but listens %s."
                    .formatted(
                        pod.name(),
                        dock,
                        sockets.isEmpty()
                            ? "on no TCP port"
                            : "only on " + Words.list(sockets.stream())),
                "Have the program in pod %s listen on 0.0.0.0:%d, or call the port that it has."
                    .formatted(pod.name(), dock.port())));
  }
}
