package kemudi.app.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "kubeconfig",
    header = "Print a kubeconfig for use on another machine.",
    description = {
      "It holds a new client certificate, good for a year. Keep it as you would a password.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  sudo kemudi kubeconfig --user ana >ana.kubeconfig",
      "  kubectl create rolebinding ana --clusterrole edit --user ana"
    })
final class KubeconfigCommand implements Action {
  private static final int LONGEST_NAME = 64; // of a certificate's common name

  @Option(
      names = "--user",
      paramLabel = "U",
      description = "A user who may do only what RBAC grants. Default: the administrator.")
  @Nullable String user;

  private final MachineFiles files;
  private final Terminal terminal;

  KubeconfigCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    if (user != null
        && (user.isBlank() || user.length() > LONGEST_NAME || user.startsWith("system:"))) {
      throw new Problem(
          "bad-user",
          "\"" + user + "\" cannot name a user",
          "Give --user 1 to " + LONGEST_NAME + " characters that do not start with system:.");
    }
    Preflight.requireRoot("kubeconfig");
    terminal.printWhole(
        new DaemonProcess(files.layout())
            .ask(Question.KUBECONFIG, requireNonNullElse(user, ""), terminal::progress)
            .string("text")
            .stripTrailing());
  }
}
