package kemudi.app.cli;

import java.io.IOException;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.host.Layout;
import picocli.CommandLine.Command;

@Command(
    name = "stop",
    header = "End the daemon, and leave pods serving.",
    description = {
      "Apps and their Services keep answering; the API, DNS and the registry are away until `kemudi up`, or under systemd the next boot.",
      ""
    })
final class StopCommand implements Action {
  private final DaemonProcess daemon;
  private final MachineFiles files;
  private final Terminal terminal;

  StopCommand(Layout layout, MachineFiles files, Terminal terminal) {
    this.daemon = new DaemonProcess(layout);
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Preflight.requireRoot("stop");
    if (daemon.find().isEmpty()) {
      daemon.stop(); // systemd may be about to restart one that crashed
      terminal.print("kemudi is not running.");
      return;
    }
    try (var _ = daemon.takeTurn(terminal::progress)) {
      new WayBack(daemon, terminal).beforeStop(files);
      daemon.stop();
    }
    terminal.print("kemudi has stopped. Pods keep serving; `kemudi up` takes them back.");
  }
}
