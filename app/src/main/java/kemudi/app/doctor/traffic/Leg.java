package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.WayProbe;
import kemudi.node.network.peers.Member;

/// The part of a request that follows any translation: from one caller to one endpoint.
record Leg(Sight sight, Caller caller, Backend backend) {
  /// What a real call does. Only TCP can be tried: a datagram would be the program's to read.
  Optional<Outcome> outcome() {
    return backend.dock().isTcp()
        ? Optional.of(
            caller.ask(sight, new ConnectProbe(backend.dock().address(), backend.dock().port())))
        : Optional.empty();
  }

  boolean isProven() {
    return Verdicts.unlessForbidden(this::outcome, Optional.<Outcome>empty())
        .equals(Optional.of(Outcome.ANSWERED));
  }

  boolean crossesNodes() {
    return !backend.node().isEmpty() && !backend.node().equals(caller.node());
  }

  /// The caller's address as the endpoint sees it. A node calls through the tunnel from its end of
  /// that.
  IpAddress source() {
    if (caller.isolatedPod().isPresent() || !crossesNodes() || backend.isolatedPod().isEmpty()) {
      return caller.address();
    }
    return Verdicts.unlessForbidden(
        () ->
            WayCheck.member(sight, caller.node())
                .filter(
                    _ ->
                        WayCheck.member(sight, backend.node())
                            .filter(
                                peer ->
                                    WayCheck.way(sight, caller.node(), peer).carriage()
                                        == WayProbe.Carriage.TUNNEL)
                            .isPresent())
                .map(Member::tunnelEnd)
                .orElse(caller.address()),
        caller.address());
  }

  /// The policies that keep the caller from sending it.
  List<NetworkPolicy> deniedOut() {
    Policies.Party to =
        new Policies.Party(backend.isolatedPod(), Optional.of(backend.dock().address()));
    return caller
        .isolatedPod()
        .filter(_ -> !isToItself())
        .map(pod -> new Policies(sight).denying(Policies.Direction.EGRESS, pod, to, backend.dock()))
        .orElse(List.of());
  }

  /// The policies that keep the endpoint from taking it. A node may always call its own pods.
  List<NetworkPolicy> deniedIn() {
    Policies policies = new Policies(sight);
    return backend
        .isolatedPod()
        .filter(
            pod ->
                !isToItself()
                    && (crossesNodes() || caller.isolatedPod().isPresent())
                    && !policies.isolating(Policies.Direction.INGRESS, pod).isEmpty())
        .map(
            pod ->
                policies.denying(
                    Policies.Direction.INGRESS,
                    pod,
                    new Policies.Party(caller.isolatedPod(), Optional.of(source())),
                    backend.dock()))
        .orElse(List.of());
  }

  private boolean isToItself() {
    return caller.address().equals(backend.dock().address());
  }

  @Override
  public String toString() {
    return caller.suspect() + " to " + backend;
  }
}
