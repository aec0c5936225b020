package kemudi.app.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.join.Joining;
import kemudi.app.join.Membership;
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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "join",
    sortOptions = false,
    sortSynopsis = false,
    header = "Make this machine a node of a cluster, and return once it is Ready.",
    description = {
      "If it cannot join, it says why and changes nothing. On a machine that has joined, it brings the server's addresses up to date, or joins anew if the node has been deleted. With a token from `token --server` it becomes a server too.",
      ""
    },
    footer = {
      "",
      "A file for --config may have the keys labels, taints, reserved and runtimeSocket: see `kemudi up --help`."
    })
final class JoinCommand implements Action {
  @Parameters(paramLabel = "TOKEN", description = "What `kemudi token` printed on the server.")
  String token = "";

  @Mixin MachineOptions options = new MachineOptions();

  private final MachineFiles files;
  private final Terminal terminal;

  JoinCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    JoinToken parsed = JoinToken.parse(token);
    Request request = options.request(false, Optional.empty());
    Preflight.requireRoot("join");
    if (parsed.forServer()) {
      new ServerJoin(files, terminal, options.yes).run(parsed, request);
      return;
    }
    Optional<Machine> known = files.find();
    Machine machine = files.planWorker(request);
    Preflight.check(machine);
    DaemonProcess daemon = new DaemonProcess(machine.layout());
    Starter starter = new Starter(daemon, terminal);
    try (EventLoops loops = new EventLoops();
        Joining joining = new Joining(loops.vertx(), parsed, InstantSource.system())) {
      Optional<Membership> resumed = known.isPresent() ? joining.resume(machine) : Optional.empty();
      // Once a machine is set up, a pod or the user's own registry may rightly hold that port.
      boolean registry = known.isEmpty();
      if (resumed.isEmpty()) {
        Prospect prospect = joining.trial(machine);
        registry &= prospect.registry();
        machine =
            MachinePlanner.joined(
                machine,
                request,
                prospect.network(),
                known.isPresent() ? List.of() : HostNetwork.routes());
      }
      Needs needs = Preflight.needs(machine);
      starter.check(machine, registry ? needs : needs.withoutPort(Ports.REGISTRY), options.yes);
      try (var _ = daemon.takeTurn(terminal::progress)) {
        files.requireUnchanged(known);
        Membership membership = resumed.isPresent() ? resumed.get() : joining.complete(machine);
        boolean news = resumed.isEmpty() || !membership.equals(Membership.read(machine.layout()));
        if (news) {
          daemon.stop(); // or it might write its own membership over this one
          membership.save(machine.layout());
        }
        starter.ensureRunning(machine, files.save(machine));
        JsonObject ready = daemon.ask(Question.READY, "", terminal::progress);
        if (!ready.string("trouble").isEmpty()) {
          throw new Problem(
              "not-ready",
              machine.name() + " has joined, but is not Ready; its daemon keeps trying",
              ready.string("trouble"));
        }
        terminal.print(
            machine.name()
                + " has joined the cluster at "
                + ready.string("api")
                + ", and is Ready at "
                + ready.string("address")
                + ".");
      }
    }
  }
}
