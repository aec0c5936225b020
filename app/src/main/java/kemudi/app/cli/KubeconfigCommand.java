package kemudi.app.cli;

import java.io.IOException;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.login.Applicant;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "kubeconfig",
    sortOptions = false,
    header = "Print a kubeconfig for use on another machine.",
    description = {
      "It holds a new client certificate, which `kemudi credentials` lists and revokes. Keep it as you would a password.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  sudo kemudi kubeconfig --user ana --role edit -n shop --ttl 90d >ana.kubeconfig"
    })
final class KubeconfigCommand implements Action {

  @Mixin UserOptions user = new UserOptions();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "N",
      description = "The namespace in which the kubeconfig works.")
  String namespace = "";

  @Option(
      names = "--ttl",
      paramLabel = "D",
      description = "How long it is good for, as 8h or 90d. Default: 365d.")
  String ttl = "365d";

  private final MachineFiles files;
  private final Terminal terminal;

  KubeconfigCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Applicant applicant = user.applicant(TokenCommand.life(ttl), namespace);
    Preflight.requireRoot("kubeconfig");
    terminal.printWhole(
        new DaemonProcess(files.layout())
            .ask(Question.KUBECONFIG, applicant.json().toString(), terminal::progress)
            .string("text")
            .stripTrailing());
  }
}
