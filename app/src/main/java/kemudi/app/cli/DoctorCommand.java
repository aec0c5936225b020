package kemudi.app.cli;

import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import kemudi.app.doctor.Doctor;
import kemudi.app.doctor.Target;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.TextForm;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.FileFailures;
import kemudi.model.client.RemoteClient;
import kemudi.model.host.Layout;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    header = "Find where a request or a pod comes to grief, and how to mend it.",
    description = {
      "Exits with 0 if all is well, 1 if it found faults, and 2 if it could not tell.",
      ""
    })
final class DoctorCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "TARGET",
      description = "What to examine; without one, the whole cluster.")
  String target = "";

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The target's namespace.")
  String namespace = "default";

  @Mixin Output output = new Output();

  private final Layout layout;
  private final Terminal terminal;

  DoctorCommand(Layout layout, Terminal terminal) {
    this.layout = layout;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    try {
      Diagnosis diagnosis =
          examine(target.isEmpty() ? new Target.WholeCluster() : Target.parse(target, namespace));
      terminal.print(output.isJson() ? diagnosis.json().toString() : TextForm.of(diagnosis));
      return diagnosis.exitCode();
    } catch (Problem e) {
      terminal.note("kemudi: " + e.getMessage());
      return Diagnosis.COULD_NOT_TELL;
    }
  }

  private Diagnosis examine(Target chosen) {
    try (EventLoops loops = new EventLoops()) {
      Kubeconfig login = Kubeconfig.read(Kubeconfig.adminFile(layout));
      try (RemoteClient client =
          new RemoteClient(
              loops.vertx(), URI.create(login.server()), login.identity(), "kemudi-doctor")) {
        return new Doctor(client, InstantSource.system()).examine(chosen);
      }
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }
}
