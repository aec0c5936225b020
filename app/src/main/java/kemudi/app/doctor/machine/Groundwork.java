package kemudi.app.doctor.machine;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.machine.Packages;
import kemudi.app.machine.Preflight;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.node.NodeAgent;
import kemudi.node.context.Needs;

/// What must hold before a daemon can start: the checks of `up`, each as a verdict.
record Groundwork(Machine machine) {
  Verdict programs() {
    List<Needs.Tool> tools = Preflight.needs(machine).tools();
    List<String> packages = Packages.missing(tools);
    if (packages.isEmpty()) {
      return new Verdict.Sound("all are installed");
    }
    Problem problem = Packages.notInstalled(tools);
    return Verdict.broken(
        MachineCode.MACHINE_PROGRAM_MISSING.on(
            machine,
            problem.what() + ".",
            Packages.canInstall()
                ? "sudo apt-get install " + String.join(" ", packages)
                : problem.nextStep()));
  }

  Verdict kernel() {
    if (!machine.role().runsPods()) {
      return new Verdict.Skipped("it runs no pods");
    }
    try {
      NodeAgent.checkKernel();
      return new Verdict.Sound("has memory cgroups, and can forward");
    } catch (Problem e) {
      return Verdict.broken(MachineCode.MACHINE_KERNEL_UNFIT.on(machine, e));
    }
  }

  Verdict address() {
    List<IpAddress> own = HostNetwork.addresses();
    if (machine.nodeIp().filter(fixed -> !own.contains(fixed)).isPresent()) {
      return Verdict.broken(
          MachineCode.MACHINE_ADDRESS_LOST.on(
              machine,
              "The node's address is fixed as %s, but this machine now has only %s."
                  .formatted(machine.address(), own),
              "Give the machine that address again, or run `sudo kemudi up --node-ip ADDRESS`."));
    }
    return machine.role().runsPods() && machine.address().isLoopback()
        ? Verdict.broken(
            MachineCode.MACHINE_ADDRESS_LOST.on(
                machine,
                "This machine has no IPv4 address but loopback.",
                "Connect it to a network."))
        : new Verdict.Sound(
            machine.nodeIp().map(List::of).orElseGet(HostNetwork::outerAddresses).stream()
                .map(IpAddress::toString)
                .collect(joining(", ")));
  }

  /// For a machine whose daemon is not running, so that any holder is a stranger.
  Verdict ports(Needs needs) {
    List<Finding> taken = new ArrayList<>();
    for (Needs.Port port : needs.ports()) {
      try {
        Preflight.checkPorts(List.of(port));
      } catch (Problem e) {
        taken.add(MachineCode.MACHINE_PORT_TAKEN.on(machine, e));
      }
    }
    return Verdict.of(taken, "free");
  }
}
