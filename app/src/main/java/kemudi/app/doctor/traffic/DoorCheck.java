package kemudi.app.doctor.traffic;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.ServicePort;
import kemudi.model.ingress.DoorReport;
import kemudi.model.ingress.Handling;
import kemudi.model.ingress.Site;
import kemudi.model.net.Ports;
import kemudi.model.object.Resource;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.HeadProbe;
import kemudi.model.probe.Outcome;

/// Whether each node's front door listens, and answers a real request for a site.
///
/// @param path the one to ask for, or "" for the site's own
record DoorCheck(
    Sight sight, Resource<?> object, Optional<Caller> from, Site site, String host, String path)
    implements Check {
  /// How long the nodes may take to open their doors for a new object.
  private static final Duration GRACE = Duration.ofSeconds(10);

  @Override
  public String label() {
    return "front door";
  }

  @Override
  public Verdict examine() {
    List<Caller.OnNode> doors =
        Caller.OnNode.ready(sight).stream().limit(Caller.MOST_NODES).toList();
    return Verdicts.onEach(
        sight,
        doors,
        (Caller.OnNode door) ->
            at(door, from.orElseGet(() -> doors.get((doors.indexOf(door) + 1) % doors.size()))));
  }

  static boolean needsTls(Site site) {
    return site.upstream().handling().plain() != Handling.Plain.SERVE;
  }

  private Verdict at(Caller.OnNode door, Caller caller) {
    Dock dock = new Dock(door.address(), "TCP", needsTls(site) ? Ports.HTTPS : Ports.HTTP);
    DoorReport report =
        sight.list(Node.TYPE, "").stream()
            .filter(node -> node.name().equals(door.node()))
            .map(DoorReport::on)
            .findFirst()
            .orElse(DoorReport.IDLE);
    boolean young =
        object.metadata().creationTimestampOr(Instant.EPOCH).plus(GRACE).isAfter(sight.now());
    if (!report.ports().contains(dock.port())) {
      return report.trouble().isEmpty() && young
          ? new Verdict.Underway("it is not open on " + door.node() + " yet")
          : Verdict.broken(
              TrafficCode.INGRESS_DOOR_CLOSED.at(
                  door.suspect(),
                  "The front door of node %s does not listen on port %d. %s"
                      .formatted(door.node(), dock.port(), report.trouble())
                      .strip(),
                  report.trouble().isEmpty()
                      ? "Run `kemudi doctor` on " + door.node() + "."
                      : "Mend that on " + door.node() + "; the door then opens by itself."));
    }
    Outcome outcome = caller.ask(sight, new ConnectProbe(dock.address(), dock.port()));
    if (outcome != Outcome.ANSWERED) {
      Leg leg =
          new Leg(
              sight, caller, new Backend(ServicePort.EMPTY, dock, door.node(), Optional.empty()));
      return new Verdict.Broken(
          Stream.of(
                  PolicyCheck.outgoing(List.of(leg)),
                  FirewallCheck.along(leg),
                  List.of(
                      ConnectionCheck.failed(
                          Suspect.of(object), ConnectionCheck.sentence(leg.toString(), outcome))))
              .flatMap(List::stream)
              .toList());
    }
    String asked =
        Stream.of(path, site.path(), "/").filter(HeadProbe::isPath).findFirst().orElseThrow();
    int status =
        caller.ask(sight, new HeadProbe(dock.address(), dock.port(), needsTls(site), host, asked));
    if (status < 502 || status > 504) {
      return new Verdict.Sound(
          status == 0
              ? "port " + dock.port() + " answers"
              : "HEAD " + host + asked + " gives " + status);
    }
    return young && status == 503
        ? new Verdict.Underway("it gives 503 so far")
        : Verdict.broken(
            TrafficCode.INGRESS_BAD_GATEWAY.at(
                Suspect.of(object),
                "A request for %s%s through the front door is answered with %d."
                    .formatted(host, asked, status),
                "See whether the pods behind %s give that status themselves. If they speak TLS or HTTP/2 only, say so in the appProtocol of the Service's port."
                    .formatted(Suspect.of(object))));
  }
}
