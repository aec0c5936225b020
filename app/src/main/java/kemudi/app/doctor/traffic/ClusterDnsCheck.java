package kemudi.app.doctor.traffic;

import java.util.List;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.ResolverProbe;

/// Whether the cluster's DNS answers a caller at all.
record ClusterDnsCheck(Sight sight, Caller caller) implements Check {
  @Override
  public String label() {
    return "cluster DNS";
  }

  @Override
  public Verdict examine() {
    return Verdict.of(findings(), "it answers");
  }

  List<Finding> findings() {
    ResolverProbe.Resolver resolver = caller.resolver(sight);
    Dock dock = new Dock(resolver.clusterServer(), "UDP", 53);
    Outcome outcome =
        caller
            .ask(
                sight,
                new LookupProbe(
                    dock.address(), "kubernetes.default.svc." + resolver.clusterDomain()))
            .outcome();
    if (outcome == Outcome.ANSWERED) {
      return List.of();
    }
    Policies.Party dns = Policies.Party.dns(dock.address());
    List<NetworkPolicy> denying =
        caller
            .isolatedPod()
            .map(pod -> new Policies(sight).denying(Policies.Direction.EGRESS, pod, dns, dock))
            .orElse(List.of());
    if (!denying.isEmpty()) {
      return List.of(
          Policies.finding(
              Policies.Direction.EGRESS,
              denying,
              caller.isolatedPod().orElseThrow(),
              "DNS lookups",
              List.of(dns),
              List.of(dock, new Dock(dock.address(), "TCP", dock.port()))));
    }
    List<Finding> drops =
        Verdicts.unlessForbidden(
            () -> drops(caller.address(), "the DNS lookups of " + caller.suspect()), List.of());
    return !drops.isEmpty()
        ? drops
        : List.of(
            TrafficCode.DNS_SILENT.at(
                Suspect.of(Node.TYPE, ObjectKey.cluster(caller.node())),
                "A lookup by %s at the cluster's DNS, %s, failed: %s."
                    .formatted(caller.suspect(), dock.address(), outcome.words()),
                "Run `kemudi doctor` on %s, and see with `ss -lunp` that kemudi has port %d there."
                    .formatted(caller.node(), Ports.DNS)));
  }

  /// The chains on the caller's node that drop lookups from an address.
  List<Finding> drops(IpAddress source, String what) {
    Dock called = new Dock(caller.resolver(sight).clusterServer(), "UDP", 53);
    return WayCheck.member(sight, caller.node())
        .map(
            node ->
                FirewallCheck.drops(
                    sight,
                    node.name(),
                    new FirewallProbe(source, called, new Dock(node.address(), "UDP", Ports.DNS)),
                    what))
        .orElse(List.of());
  }
}
