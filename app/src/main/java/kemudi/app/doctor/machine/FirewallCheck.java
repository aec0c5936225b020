package kemudi.app.doctor.machine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.join.Membership;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.model.host.Program;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.node.network.firewall.Firewalls;
import kemudi.node.network.firewall.Obstacle;

/// Reads this machine's firewalls for rules that are in the cluster's way.
record FirewallCheck(Machine machine, Optional<Membership> membership) {
  /// Sends nothing: the rules are only read.
  ///
  /// @param pods whether to look at pods' traffic too, which a walk of the cluster does better
  Verdict examine(boolean pods) throws IOException {
    if (Program.find("nft").isEmpty() || machine.address().isLoopback()) {
      return new Verdict.Skipped("its rules cannot be read");
    }
    List<Finding> findings = new ArrayList<>();
    Optional<IpAddress> server =
        membership.flatMap(worker -> IpAddress.tryParseV4(worker.hosts().getFirst()));
    if (server.isPresent()) {
      IpAddress own =
          machine
              .nodeIp()
              .or(() -> HostNetwork.addressToward(server.get().toString()))
              .orElse(machine.address());
      findings.addAll(
          drops(
              own,
              new Dock(server.get(), "TCP", membership.orElseThrow().port()),
              "this node's calls to its server"));
      findings.addAll(
          drops(
              server.get(),
              new Dock(own, "TCP", Ports.NODE_AGENT),
              "the server's calls to this node"));
    }
    if (pods && machine.role().runsPods()) {
      for (Obstacle obstacle : Firewalls.obstacles(machine.network().pods(), machine.address())) {
        findings.add(
            MachineCode.MACHINE_FIREWALL.on(
                machine, obstacle.cause(), String.join(" && ", obstacle.commands())));
      }
    }
    return Verdict.of(findings, "no rule is in the way");
  }

  private List<Finding> drops(IpAddress source, Dock called, String what) throws IOException {
    return Firewalls.drops(new FirewallProbe(source, called, called), machine.network().pods())
        .stream()
        .map(
            drop ->
                MachineCode.MACHINE_FIREWALL.on(
                    machine,
                    "A firewall here drops " + what + " at " + called + ": " + drop.where() + ".",
                    drop.fix()))
        .toList();
  }
}
