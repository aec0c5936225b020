package kemudi.app.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.join.Joining;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.MachinePlanner;
import kemudi.app.machine.Preflight;
import kemudi.app.machine.Request;
import kemudi.model.http.EventLoops;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Prospect;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Ports;
import kemudi.node.context.Needs;
import kemudi.server.etcd.Etcd;

/// What `join` does with a token for servers.
record ServerJoin(MachineFiles files, Terminal terminal, boolean mayInstall) {
  void run(JoinToken token, Request request) throws IOException {
    Optional<Machine> known = files.find();
    Machine machine = files.planServer(request);
    Preflight.check(machine);
    DaemonProcess daemon = new DaemonProcess(machine.layout());
    Starter starter = new Starter(daemon, terminal);
    boolean member = known.isPresent() && Etcd.hasServed(machine.layout());
    try (EventLoops loops = new EventLoops();
        Joining joining = new Joining(loops.vertx(), token, InstantSource.system())) {
      if (known.isPresent()) {
        joining.requireOwnCluster(machine);
      }
      boolean registry = known.isEmpty();
      if (!member) {
        Prospect prospect = joining.trial(machine);
        registry &= prospect.registry();
        machine =
            MachinePlanner.joined(
                    machine,
                    request,
                    prospect.network(),
                    known.isPresent() ? List.of() : HostNetwork.routes())
                .asServerAt(joining.serverAddress(machine));
      }
      Needs needs = Preflight.needs(machine);
      starter.check(machine, registry ? needs : needs.withoutPort(Ports.REGISTRY), mayInstall);
      try (var _ = daemon.takeTurn(terminal::progress)) {
        files.requireUnchanged(known);
        if (!member) {
          daemon.stop();
          joining.completeAsServer(machine, terminal::progress);
        }
        starter.ensureRunning(machine, files.save(machine));
        report(machine, daemon.ask(Question.READY, "", terminal::progress));
      }
    }
  }

  private void report(Machine machine, JsonObject ready) {
    if (ready.has("trouble")) {
      throw new Problem(
          "not-ready",
          machine.name() + " is not a server yet; its daemon keeps trying",
          ready.string("trouble") + " Then run this command again.");
    }
    terminal.print(
        machine.name()
            + " has joined the cluster as a server, and is Ready at "
            + ready.string("address")
            + ". The administrator's kubeconfig is "
            + Kubeconfig.adminFile(machine.layout())
            + ".");
    if (ready.integer("servers") == 2) {
      terminal.note("Two servers both have to run. Add a third, and any one of them may fail.");
    }
  }
}
