package kemudi.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.OwnFolders;
import kemudi.app.machine.Preflight;
import kemudi.model.host.Layout;
import kemudi.node.NodeAgent;
import picocli.CommandLine.Command;

@Command(
    name = "down",
    header = "End the daemon and all pods, and undo every change to the machine.",
    description = {
      "Links, routes, rules, mounts and entries in /etc/hosts go, and the systemd unit is disabled. Data stays, so `kemudi up` brings the cluster back.",
      ""
    })
final class DownCommand implements Action {
  private final MachineFiles files;
  private final Terminal terminal;

  DownCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Preflight.requireRoot("down");
    Layout layout = files.layout();
    DaemonProcess daemon = new DaemonProcess(layout);
    try (var _ = daemon.takeTurn(terminal::progress)) {
      new WayBack(daemon, terminal).beforeStop(files);
      takeDown(files, terminal);
      OwnFolders.delete(layout.run());
    }
    terminal.print(
        Files.exists(layout.data())
            ? "kemudi is down. Its data is kept in " + layout.data() + "."
            : "kemudi is down.");
  }

  static void takeDown(MachineFiles files, Terminal terminal) throws IOException {
    DaemonProcess daemon = new DaemonProcess(files.layout());
    daemon.stop();
    daemon.disableAtBoot();
    if (files.mayHaveRunPods()) {
      terminal.progress("Ending pods and undoing changes to the machine");
      NodeAgent.undo(files.layout());
    }
  }
}
