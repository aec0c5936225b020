package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.Pod;
import kemudi.model.api.networking.NetworkPolicy;

/// Whether NetworkPolicies let the callers out, and into the pods.
record PolicyCheck(Request request) implements Check {
  @Override
  public String label() {
    return "policy";
  }

  @Override
  public Verdict examine() {
    Policies policies = new Policies(request.sight());
    String guards =
        Words.list(
            request.sample().stream()
                .flatMap(backend -> backend.isolatedPod().stream())
                .flatMap(pod -> policies.isolating(Policies.Direction.INGRESS, pod).stream())
                .map(NetworkPolicy::name));
    if (!request.isMeant()) {
      return Verdict.of(
          closedToAll(policies),
          guards.isEmpty()
              ? "none limits who may call"
              : "callers are limited by " + guards + "; try one with --from");
    }
    List<Leg> legs = request.legs();
    List<Finding> findings = new ArrayList<>(outgoing(legs));
    findings.addAll(incoming(legs));
    if (findings.isEmpty()) {
      findings.addAll(fromOutside());
    }
    return legs.isEmpty()
        ? new Verdict.Skipped("it has no ready pod")
        : Verdict.of(findings, guards.isEmpty() ? "none is in the way" : "allowed by " + guards);
  }

  /// Whoever asks about a Service means someone to reach it, on at least one of its ports.
  private List<Finding> closedToAll(Policies policies) {
    if (request.approach() instanceof Request.Approach.InPassing || !request.portsMatter()) {
      return List.of();
    }
    List<Finding> closed = new ArrayList<>();
    for (Backend backend : request.sample()) {
      Optional<Pod> pod = backend.isolatedPod();
      List<NetworkPolicy> closing =
          pod.map(own -> policies.closing(own, backend.dock())).orElse(List.of());
      if (closing.isEmpty()) {
        return List.of();
      }
      closed.add(Policies.closedToAll(closing, pod.orElseThrow(), backend.dock()));
    }
    return closed;
  }

  static List<Finding> outgoing(List<Leg> legs) {
    return denied(legs, Leg::deniedOut).stream()
        .map(
            leg ->
                Policies.finding(
                    Policies.Direction.EGRESS,
                    leg.deniedOut(),
                    leg.caller().isolatedPod().orElseThrow(),
                    "calls to " + leg.backend(),
                    List.of(
                        new Policies.Party(
                            leg.backend().isolatedPod(),
                            Optional.of(leg.backend().dock().address()))),
                    List.of(leg.backend().dock())))
        .toList();
  }

  /// One rule lets in all the callers of a port, wherever its pods may run next.
  static List<Finding> incoming(List<Leg> legs) {
    List<Leg> denied = denied(legs, Leg::deniedIn);
    List<Policies.Party> callers =
        denied.isEmpty()
            ? List.of()
            : legs.stream()
                .map(
                    leg ->
                        new Policies.Party(leg.caller().isolatedPod(), Optional.of(leg.source())))
                .toList();
    return denied.stream()
        .map(
            leg ->
                Policies.finding(
                    Policies.Direction.INGRESS,
                    leg.deniedIn(),
                    leg.backend().isolatedPod().orElseThrow(),
                    "calls from "
                        + Words.list(
                            denied.stream()
                                .filter(other -> other.backend().equals(leg.backend()))
                                .map(other -> other.caller().suspect())),
                    callers,
                    List.of(leg.backend().dock())))
        .distinct()
        .toList();
  }

  private static List<Leg> denied(List<Leg> legs, Function<Leg, List<NetworkPolicy>> denying) {
    return legs.isEmpty()
        ? List.of()
        : legs
            .getFirst()
            .sight()
            .each(
                legs,
                (Leg leg) ->
                    Optional.of(leg).filter(_ -> !denying.apply(leg).isEmpty() && !leg.isProven()))
            .stream()
            .flatMap(Optional::stream)
            .toList();
  }

  /// On one machine no node can show it: a node may always call its own pods.
  private List<Finding> fromOutside() {
    if (request.from().isPresent()
        || !(request.approach() instanceof Request.Approach.ByAddress(var frontend))
        || frontend.kind() == Request.Frontend.Kind.CLUSTER) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    for (Backend backend : request.sample()) {
      backend
          .isolatedPod()
          .ifPresent(
              pod -> {
                List<NetworkPolicy> denying =
                    new Policies(request.sight())
                        .denying(
                            Policies.Direction.INGRESS,
                            pod,
                            Policies.Party.OUTSIDER,
                            backend.dock());
                if (!denying.isEmpty()) {
                  findings.add(
                      Policies.finding(
                          Policies.Direction.INGRESS,
                          denying,
                          pod,
                          "calls from outside the cluster",
                          List.of(Policies.Party.OUTSIDER),
                          List.of(backend.dock())));
                }
              });
    }
    return findings;
  }
}
