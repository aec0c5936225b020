package kemudi.app;

import kemudi.app.cli.Kemudi;
import kemudi.app.cli.Terminal;
import kemudi.app.daemon.Daemon;
import kemudi.app.daemon.DaemonProcess;
import kemudi.model.host.Layout;

/// Runs a command, or the daemon that `up` or systemd has started.
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // The daemon takes no options, so its start need not wait for the command line's parser.
    System.exit(
        switch (arguments.length == 1 ? arguments[0] : "") {
          case DaemonProcess.ARGUMENT -> Daemon.runDetached();
          case DaemonProcess.SERVICE_ARGUMENT -> Daemon.runAsService();
          default -> Kemudi.run(Layout.SYSTEM, Terminal.system(), arguments);
        });
  }
}
