package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.model.probe.RulesProbe;
import kemudi.node.network.peers.Member;

/// Whether another program's rules drop the request on a node that it passes. They are read only
/// for calls that fail or cannot be tried.
record FirewallCheck(Request request) implements Check {
  @Override
  public String label() {
    return "firewall";
  }

  @Override
  public Verdict examine() {
    Sight sight = request.sight();
    List<Supplier<List<Finding>>> looks = new ArrayList<>();
    request.expectedLegs().forEach(leg -> looks.add(() -> along(leg)));
    request.calls().forEach(call -> looks.add(() -> at(call)));
    if (request.from().isEmpty()) { // what nodes send is not forwarded, as the calls of pods are
      request.sample().stream()
          .filter(backend -> backend.isolatedPod().isPresent())
          .forEach(backend -> looks.add(() -> forPods(sight, backend.node(), backend.dock())));
    }
    return Verdicts.onEach(
        sight,
        looks,
        (Supplier<List<Finding>> look) ->
            Verdict.of(look.get(), "no other program's rules are in the way"));
  }

  static List<Finding> along(Leg leg) {
    if (leg.isProven()) {
      return List.of();
    }
    Dock dock = leg.backend().dock();
    FirewallProbe flow = new FirewallProbe(leg.source(), dock, dock);
    return (leg.crossesNodes()
            ? Stream.of(leg.caller().node(), leg.backend().node())
            : Stream.of(leg.caller().node()))
        .flatMap(node -> drops(leg.sight(), node, flow, "calls from " + leg).stream())
        .toList();
  }

  private List<Finding> at(Request.Call call) {
    if (request.isProven(call)) {
      return List.of();
    }
    Dock called = call.frontend().dock();
    Dock reached = request.backends(call.frontend().port()).getFirst().dock();
    String what = "calls from " + call.caller().suspect() + " to " + called;
    return Stream.of(call.caller().node(), call.node())
        .distinct()
        .flatMap(
            node ->
                drops(
                    request.sight(),
                    node,
                    new FirewallProbe(
                        call.caller().address(),
                        called,
                        node.equals(call.node()) ? reached : called),
                    what)
                    .stream())
        .toList();
  }

  /// What would become of a call by some pod of that node.
  static List<Finding> forPods(Sight sight, String node, Dock dock) {
    return WayCheck.member(sight, node)
        .map(
            member ->
                drops(
                    sight,
                    node,
                    new FirewallProbe(somePod(member), dock, dock),
                    "calls from pods to " + dock))
        .orElse(List.of());
  }

  static IpAddress somePod(Member node) {
    return node.share().address(node.share().size() - 2);
  }

  static List<Finding> drops(Sight sight, String node, FirewallProbe flow, String what) {
    return drops(sight, node, flow, what, TrafficCode.FIREWALL_DROPS);
  }

  static List<Finding> drops(
      Sight sight, String node, FirewallProbe flow, String what, TrafficCode code) {
    if (sight.ask(node, new RulesProbe()).foreignTables().isEmpty()) {
      return List.of();
    }
    return sight.ask(node, flow).stream()
        .map(
            drop ->
                code.at(
                    Suspect.of(Node.TYPE, ObjectKey.cluster(node)),
                    "%s, on node %s drops %s. Run the fix there as root, and add it to the rules that the machine loads."
                        .formatted(drop.where(), node, what),
                    drop.fix()))
        .toList();
  }
}
