package kemudi.app.cli;

import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Callable;
import kemudi.app.doctor.Target;
import kemudi.app.doctor.bundle.Bundle;
import kemudi.app.doctor.login.Choice;
import kemudi.app.doctor.machine.Consultation;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.TextForm;
import kemudi.app.login.Kubeconfig;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;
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
      description =
          "What to examine, such as service/web, deployment/web, node/NAME or a URL; without one, the whole cluster.")
  String target = "";

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The target's namespace. Default: that of the context.")
  String namespace = "";

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: KUBECONFIG, else ~/.kube/config, else the administrator's.")
  @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", description = "Default: the current one.")
  String context = "";

  @Option(
      names = "--from",
      paramLabel = "CALLER",
      description = "Follow the request as pod/NAME or node/NAME makes it. Default: several nodes.")
  String from = "";

  @Option(
      names = "--bundle",
      paramLabel = "FILE",
      description = "Also write findings, versions, rules, routes and logs there, without secrets.")
  @Nullable Path bundle;

  @Mixin Output output = new Output();

  private final Layout layout;
  private final Terminal terminal;

  DoctorCommand(Layout layout, Terminal terminal) {
    this.layout = layout;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Choice choice =
        Choice.of(
            Optional.ofNullable(kubeconfig),
            context,
            System.getenv(),
            Kubeconfig.adminFile(layout));
    try (Consultation visit =
        new Consultation(layout, choice, System.getenv(), InstantSource.system())) {
      String within = namespace.isEmpty() ? visit.namespace() : namespace;
      Target chosen = target.isEmpty() ? new Target.WholeCluster() : Target.parse(target, within);
      Diagnosis diagnosis = visit.examine(chosen.from(from, within), within);
      terminal.print(output.isJson() ? diagnosis.json().toString() : TextForm.of(diagnosis));
      if (bundle != null) {
        Bundle.write(bundle, VersionCommand.inWords(), diagnosis, visit.client(), layout);
        terminal.note("Wrote " + bundle + ". It is plain text: read it before you pass it on.");
      }
      return diagnosis.exitCode();
    } catch (Problem e) {
      terminal.note("kemudi: " + e.getMessage());
      return Diagnosis.COULD_NOT_TELL;
    }
  }
}
