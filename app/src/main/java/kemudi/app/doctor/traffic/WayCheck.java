package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;
import kemudi.model.api.core.Node;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.model.probe.WayProbe;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.node.network.peers.Member;

/// Whether two nodes reach each other and each other's pods, with packets of full size.
record WayCheck(Sight sight, String one, String other) implements Check {
  /// One node's trial of its way to the other.
  private record Trial(Member from, Member to, WayProbe.Way way) {}

  static WayCheck between(Sight sight, String one, String other) {
    return one.compareTo(other) < 0
        ? new WayCheck(sight, one, other)
        : new WayCheck(sight, other, one);
  }

  static Optional<Member> member(Sight sight, String node) {
    return sight.list(Node.TYPE, "").stream()
        .filter(each -> each.name().equals(node))
        .flatMap(each -> Member.of(each, new Cidr(IpAddress.ANY, 0)).stream())
        .findFirst();
  }

  static WayProbe.Way way(Sight sight, String from, Member to) {
    return sight.ask(from, new WayProbe(to.address(), to.share()));
  }

  @Override
  public String label() {
    return "to " + other;
  }

  @Override
  public Verdict examine() {
    List<Member> ends =
        Stream.of(one, other).flatMap(node -> member(sight, node).stream()).toList();
    if (ends.size() < 2) {
      return new Verdict.Skipped("one of the two has no addresses yet");
    }
    List<String> ready = Caller.OnNode.ready(sight).stream().map(Caller::node).toList();
    List<Trial> trials =
        sight
            .each(
                List.of(ends, ends.reversed()),
                (List<Member> pair) ->
                    ready.contains(pair.getFirst().name()) ? trial(pair) : Optional.<Trial>empty())
            .stream()
            .flatMap(Optional::stream)
            .toList();
    boolean bothReady = ready.contains(one) && ready.contains(other);
    if (!bothReady && trials.stream().noneMatch(trial -> trial.way().peerReached())) {
      return new Verdict.Skipped("one of the two is not ready");
    }
    if (trials.isEmpty()) {
      return new Verdict.Unknown("neither " + one + " nor " + other + " answered");
    }
    boolean ours = ServiceCheck.settings(sight).get(Setting.POD_NETWORK) == Provider.BUILT_IN;
    for (Trial trial : trials) {
      if (!trial.way().podsReached() && !trial.way().peerReached()) {
        return new Verdict.Broken(cutOff(trial));
      }
      if (!trial.way().podsReached() && ours && bothReady) {
        return new Verdict.Broken(podsCutOff(trial));
      }
    }
    WayProbe.Way first = trials.getFirst().way();
    return Verdict.of(
        narrow(trials).stream().toList(),
        (first.carriage() == WayProbe.Carriage.TUNNEL ? "through VXLAN" : first.route())
            + (first.largest() > 0 ? ", " + first.largest() + " bytes pass" : ""));
  }

  /// One end is enough to tell, and the other may be the one that is cut off.
  private Optional<Trial> trial(List<Member> pair) {
    try {
      return Optional.of(
          new Trial(
              pair.getFirst(), pair.getLast(), way(sight, pair.getFirst().name(), pair.getLast())));
    } catch (Unseen e) {
      if (e.isForbidden()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private List<Finding> cutOff(Trial trial) {
    return List.of(
        TrafficCode.NODES_CUT_OFF.at(
            suspect(trial.to()),
            "Node %s gets no answer from node %s at %s, neither to a ping nor on port %d."
                .formatted(
                    trial.from().name(), trial.to().name(), trial.to().address(), Ports.NODE_AGENT),
            "See that %s is up and plugged in, and that no firewall on it or before it drops what the other nodes send."
                .formatted(trial.to().name())));
  }

  private List<Finding> podsCutOff(Trial trial) {
    Member from = trial.from();
    Member to = trial.to();
    if (trial.way().carriage() == WayProbe.Carriage.ASTRAY) {
      return List.of(
          TrafficCode.POD_ROUTE_BROKEN.at(
              suspect(from),
              "Node %s does not send what is meant for the pods of %s (%s) there: the kernel says \"%s\"."
                  .formatted(from.name(), to.name(), to.share(), trial.way().route()),
              "On %s, find the route or rule that takes %s with `ip route show table all` and `ip rule`, and remove it. It is often a VPN's."
                  .formatted(from.name(), to.share())));
    }
    boolean tunnel = trial.way().carriage() == WayProbe.Carriage.TUNNEL;
    List<Finding> found = new ArrayList<>();
    if (tunnel) {
      String what =
          "UDP port %d between %s and %s, which carries their pods' traffic as VXLAN"
              .formatted(Ports.VXLAN, one, other);
      found.addAll(
          onBoth(
              from,
              to,
              from.address(),
              new Dock(to.address(), "UDP", Ports.VXLAN),
              what,
              TrafficCode.TUNNEL_BLOCKED));
      found.addAll(
          onBoth(
              from,
              to,
              to.address(),
              new Dock(from.address(), "UDP", Ports.VXLAN),
              what,
              TrafficCode.TUNNEL_BLOCKED));
    }
    if (found.isEmpty()) {
      Function<Member, IpAddress> end = tunnel ? Member::tunnelEnd : Member::directEnd;
      found.addAll(
          onBoth(
              from,
              to,
              end.apply(from),
              new Dock(end.apply(to), "TCP", Ports.NODE_AGENT),
              "packets with pods' addresses between " + one + " and " + other,
              TrafficCode.FIREWALL_DROPS));
    }
    if (found.isEmpty()) {
      found.add(
          tunnel
              ? TrafficCode.TUNNEL_BLOCKED.at(
                  suspect(to),
                  "Nodes %s and %s reach each other, but nothing comes back through the VXLAN tunnel on UDP port %d that carries their pods' traffic."
                      .formatted(one, other, Ports.VXLAN),
                  "Allow UDP port %d both ways between %s and %s, in the cloud's security group or on the router between them."
                      .formatted(Ports.VXLAN, from.address(), to.address()))
              : TrafficCode.POD_ROUTE_BROKEN.at(
                  suspect(to),
                  "Nodes %s and %s reach each other, but not with their pods' addresses, either directly or through VXLAN."
                      .formatted(one, other),
                  "Allow UDP port %d both ways between %s and %s."
                      .formatted(Ports.VXLAN, from.address(), to.address())));
    }
    return found;
  }

  private List<Finding> onBoth(
      Member from, Member to, IpAddress source, Dock dock, String what, TrafficCode code) {
    return Stream.of(from, to)
        .flatMap(
            node ->
                FirewallCheck.drops(
                    sight, node.name(), new FirewallProbe(source, dock, dock), what, code)
                    .stream())
        .toList();
  }

  /// TCP agrees on the smaller of the two cards' sizes, so only a way narrower than both is a
  /// fault.
  private Optional<Finding> narrow(List<Trial> trials) {
    int cards = trials.stream().mapToInt(trial -> trial.way().cardMtu()).min().orElseThrow();
    int largest = trials.stream().mapToInt(trial -> trial.way().largest()).max().orElseThrow();
    if (largest == 0 || largest >= cards) {
      return Optional.empty();
    }
    Trial seen = trials.getFirst();
    Member blamed =
        isWideElsewhere(seen.to(), cards) && !isWideElsewhere(seen.from(), cards)
            ? seen.from()
            : seen.to();
    String card =
        trials.stream()
            .filter(trial -> trial.from().equals(blamed))
            .findFirst()
            .orElse(seen)
            .way()
            .card();
    return Optional.of(
        TrafficCode.MTU_TOO_LARGE.at(
            suspect(blamed),
            "Between nodes %s and %s, packets of %d bytes pass but those of %d vanish with no error, so small replies arrive and large ones hang. Run the fix on %s as root, and set that MTU in its network configuration."
                .formatted(one, other, largest, cards, blamed.name()),
            Shell.command(List.of("ip", "link", "set", card, "mtu", Integer.toString(largest)))));
  }

  /// Whether a third node reaches this one at full size, which clears its own link.
  private boolean isWideElsewhere(Member node, int full) {
    return Caller.OnNode.ready(sight).stream()
        .filter(third -> !third.node().equals(one) && !third.node().equals(other))
        .flatMap(third -> member(sight, third.node()).stream())
        .limit(1)
        .flatMap(third -> trial(List.of(third, node)).stream())
        .anyMatch(trial -> trial.way().largest() >= full);
  }

  private static Suspect suspect(Member node) {
    return Suspect.of(Node.TYPE, ObjectKey.cluster(node.name()));
  }
}
