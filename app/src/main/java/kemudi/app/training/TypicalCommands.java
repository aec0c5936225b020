package kemudi.app.training;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import kemudi.app.cli.Kemudi;
import kemudi.app.cli.Terminal;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.login.Home;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.Logins;
import kemudi.app.machine.Config;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Packages;
import kemudi.app.machine.Preflight;
import kemudi.app.machine.Request;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.pki.Identity;
import kemudi.node.NodeAgent;
import kemudi.node.context.Needs;

/// The commands that change nothing, and the steps of `up` that can be taken in a folder.
final class TypicalCommands {
  private TypicalCommands() {}

  /// Leaves the record of a server without a node.
  static void run(Layout layout) throws IOException {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    // No `up` here may get past its options: this runs on the builder's own machine, often as root.
    for (String command :
        List.of("--help", "version", "status -o json", "up --help", "up --nothing")) {
      Kemudi.run(
          layout, new Terminal(nowhere, nowhere, _ -> Optional.empty()), command.split(" ", -1));
    }
    MachineFiles files = new MachineFiles(layout);
    Machine machine =
        files.plan(
            new Request(
                true,
                Optional.of("training"),
                Optional.of(IpAddress.LOOPBACK),
                Optional.empty(),
                Config.NONE));
    var _ = Preflight.isRoot();
    Preflight.check(machine);
    Preflight.checkPorts(List.of(new Needs.Port(0, "nothing")));
    var _ = Packages.missing(Preflight.needs(machine).and(NodeAgent.needs()).tools());
    try (var _ = new DaemonProcess(layout).takeTurn(_ -> {})) {
      files.save(machine);
    }
    var _ = files.find();
    Program.of("true").output();
    var _ = Preflight.answers(layout.run().resolve("nobody.sock"));
    logIn(layout);
    OwnClasses.load("kemudi/app/(machine|login|log)|kemudi/node/network/firewall");
  }

  private static void logIn(Layout layout) throws IOException {
    Path file = layout.run().resolve("trial.kubeconfig");
    Identity nobody = new Identity("certificate", "key", "authority");
    SafeFiles.writeSecret(file, Kubeconfig.of("localhost", Ports.API, nobody).text(""));
    new Logins(layout, _ -> {}).add(new Home(layout.run()), Kubeconfig.read(file), "token");
  }
}
