package kemudi.app.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.machine.Machine;
import kemudi.app.machine.Packages;
import kemudi.app.machine.Preflight;
import kemudi.node.NodeAgent;
import kemudi.node.context.Needs;
import kemudi.node.network.firewall.Firewalls;

/// What `up` and `join` do alike to get a daemon running.
final class Starter {
  private final DaemonProcess daemon;
  private final Terminal terminal;

  Starter(DaemonProcess daemon, Terminal terminal) {
    this.daemon = daemon;
    this.terminal = terminal;
  }

  /// Everything that can be known to fail, and last the one check that may change the machine.
  void check(Machine machine, Needs needs, boolean mayInstall) throws IOException {
    Preflight.check(machine);

    if (daemon.find().isEmpty()) {
      Preflight.checkPorts(needs.ports());
    }
    List<Needs.Tool> wishes = NodeAgent.wishes(machine.layout());
    offer(Stream.concat(needs.tools().stream(), wishes.stream()).toList(), mayInstall, terminal);
    if (!Packages.missing(needs.tools()).isEmpty()) {
      throw Packages.notInstalled(needs.tools());
    }
    if (!Packages.missing(wishes).isEmpty()) { // all else works without them
      terminal.note(Packages.notInstalled(wishes).getMessage());
    }
    if (machine.role().runsPods() && !Packages.canInstall() && daemon.find().isEmpty()) {
      terminal.note(Packages.CAUTION);
    }
    if (machine.role().runsPods()) {
      Firewalls.obstacles(machine.network().pods(), machine.address())
          .forEach(obstacle -> terminal.note(obstacle.advice()));
    }
  }

  /// Installs those that are missing, if the user agrees.
  static void offer(List<Needs.Tool> tools, boolean agreed, Terminal terminal) {
    List<String> missing = Packages.missing(tools);
    if (!missing.isEmpty()
        && Packages.canInstall()
        && (agreed
            || terminal.confirm("Install " + String.join(", ", missing) + " with apt-get?"))) {
      terminal.progress("Installing " + String.join(", ", missing));
      Packages.install(missing);
    }
  }

  /// Sees that this build runs the machine, now and after a boot. `changed` says that the machine
  /// has new options.
  void ensureRunning(Machine machine, boolean changed) throws IOException {
    Optional<ProcessHandle> running = daemon.find();
    boolean upgrade = running.isPresent() && !daemon.isThisBuild(running.get());
    WayBack wayBack = new WayBack(daemon, terminal);
    wayBack.beforeStart(machine);
    if (upgrade && machine.role().isServer()) {
      wayBack.beforeUpgrade(machine);
    }
    if (running.isPresent() && (upgrade || changed)) {
      terminal.progress(
          "Restarting "
              + (changed ? "with the new options" : "on the new build")
              + "; pods keep serving");
      daemon.stop();
    }
    if (running.isEmpty() || upgrade || changed) {
      daemon.spawn(machine.role(), terminal::progress);
    }
    wayBack.afterStart(machine);
    daemon.enableAtBoot();
  }
}
