package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Dock;
import kemudi.model.probe.RulesProbe;

/// Whether the kernel of each node on the way has the rules that the Service asks for.
record RulesCheck(Request request) implements Check {
  @Override
  public String label() {
    return "rules";
  }

  @Override
  public Verdict examine() {
    List<Request.Call> calls = request.calls();
    List<String> nodes =
        Stream.concat(
                calls.stream().map(Request.Call::node),
                request.sample().stream()
                    .filter(backend -> backend.isolatedPod().isPresent())
                    .map(Backend::node))
            .filter(node -> !node.isEmpty())
            .distinct()
            .sorted()
            .toList();
    if (nodes.isEmpty()) {
      return new Verdict.Skipped("nothing is to be translated");
    }
    return Verdicts.saying(
        "in place on " + Words.list(nodes.stream()),
        Verdicts.onEach(
            request.sight(),
            nodes,
            (String node) -> {
              Verdict basics = basics(request.sight(), node);
              return basics instanceof Verdict.Sound
                  ? Verdict.of(
                      calls.stream()
                          .filter(call -> call.node().equals(node))
                          .flatMap(call -> lack(call).stream())
                          .limit(1)
                          .toList(),
                      "")
                  : basics;
            }));
  }

  /// What a node needs whatever runs on it. Its daemon mends both within seconds, if it can.
  static Verdict basics(Sight sight, String node) {
    RulesProbe.Rules rules = sight.ask(node, new RulesProbe());
    if (!rules.present()) {
      return Verdict.broken(
          missing(
              node,
              "The kernel of node "
                  + node
                  + " lacks the nftables table ip kemudi, so no Service works there."));
    }
    return rules.forwarding()
        ? new Verdict.Sound("table ip kemudi is there, and forwarding is on")
        : Verdict.broken(
            TrafficCode.FORWARDING_OFF.at(
                Suspect.of(Node.TYPE, ObjectKey.cluster(node)),
                "net.ipv4.ip_forward is off on node "
                    + node
                    + ", so its pods are cut off. Run the fix there as root, and find what switches it off.",
                "sysctl -w net.ipv4.ip_forward=1"));
  }

  private Optional<Finding> lack(Request.Call call) {
    RulesProbe.Rules rules = request.sight().ask(call.node(), new RulesProbe());
    Dock dock = call.frontend().dock();
    boolean known =
        rules.frontends().contains(dock)
            || (call.frontend().kind() != Request.Frontend.Kind.CLUSTER
                && rules.frontends().contains(dock.at(IpAddress.ANY)));
    if (!known && call.frontend().kind() != Request.Frontend.Kind.CLUSTER) {
      // Whoever holds the port answers in the Service's place, so a call that works proves nothing.
      Optional<Finding> taken = ServiceCheck.portTaken(request);
      if (taken.isPresent()) {
        return taken;
      }
    }
    boolean current =
        request.backends(call.frontend().port()).stream()
            .anyMatch(backend -> rules.backends().contains(backend.dock().address()));
    if ((known && current) || request.isProven(call) || isChanging(call)) {
      return Optional.empty();
    }
    return Optional.of(
        missing(
            call.node(),
            "The kernel of node %s %s %s of Service %s."
                    .formatted(
                        call.node(),
                        known ? "knows none of the current endpoints behind" : "has no rule for",
                        dock,
                        request.service().name())
                + (request
                        .service()
                        .labels()
                        .containsKey("service.kubernetes.io/service-proxy-name")
                    ? " Its label service.kubernetes.io/service-proxy-name leaves it to another proxy."
                    : "")));
  }

  private boolean isChanging(Request.Call call) {
    return request.backends(call.frontend().port()).stream()
        .allMatch(backend -> backend.hasLeft(request.sight()));
  }

  private static Finding missing(String node, String cause) {
    return TrafficCode.RULES_MISSING.at(
        Suspect.of(Node.TYPE, ObjectKey.cluster(node)),
        cause,
        "Run `kemudi doctor` on "
            + node
            + ". Its log says if nft refuses the rules or the server cannot be heard.");
  }
}
