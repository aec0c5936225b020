package kemudi.app.cli;

import java.io.IOException;
import java.time.Duration;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.login.Applicant;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.json.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "dashboard",
    sortOptions = false,
    header = "Print a link that signs a browser in to the dashboard.",
    description = {
      "Run it on a server. The link works once, within 5 minutes, and its session lasts 12 hours. `kemudi credentials` lists and revokes both.",
      ""
    },
    footer = {"", "Example:", "  sudo kemudi dashboard --user ana --role view -n shop"})
final class DashboardCommand implements Action {
  @Mixin UserOptions user = new UserOptions();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "N",
      description = "The namespace of --role.")
  String namespace = "";

  @Mixin Output output = new Output();

  private final MachineFiles files;
  private final Terminal terminal;

  DashboardCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Applicant applicant = user.applicant(Duration.ZERO, namespace);
    Preflight.requireRoot("dashboard");
    JsonObject link =
        new DaemonProcess(files.layout())
            .ask(Question.DASHBOARD, applicant.json().toString(), terminal::progress);
    if (output.isJson()) {
      terminal.print(link.toString());
      return;
    }
    terminal.note(
        "Your browser will warn that it does not know the cluster's own certificate authority. Go on if the certificate's SHA-256 fingerprint is");
    terminal.note("  " + link.string("fingerprint"));
    terminal.note("This link signs you in as " + link.string("user") + ", once, within 5 minutes:");
    terminal.print(link.string("url"));
  }
}
