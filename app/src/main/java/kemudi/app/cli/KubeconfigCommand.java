package kemudi.app.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.login.Applicant;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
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

  @Option(
      names = "--user",
      paramLabel = "U",
      description = "A user who may do only what RBAC grants. Default: the administrator.")
  @Nullable String user;

  @Option(
      names = "--group",
      paramLabel = "G",
      description = "A group of that user. It may be repeated.")
  List<String> groups = new ArrayList<>();

  @Option(
      names = "--role",
      paramLabel = "R",
      description = "A role to bind to the user in the namespace, such as view, edit or admin.")
  String role = "";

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
    if (user != null) {
      Applicant.requireName("user", user);
    }
    Applicant applicant =
        new Applicant(
            requireNonNullElse(user, ""), groups, TokenCommand.life(ttl), namespace, role);
    Preflight.requireRoot("kubeconfig");
    terminal.printWhole(
        new DaemonProcess(files.layout())
            .ask(Question.KUBECONFIG, applicant.json().toString(), terminal::progress)
            .string("text")
            .stripTrailing());
  }
}
