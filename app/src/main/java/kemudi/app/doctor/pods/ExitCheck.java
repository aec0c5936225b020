package kemudi.app.doctor.pods;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.ContainerStateTerminated;

/// Whether the containers keep running.
record ExitCheck(Patient patient) implements Check {
  @Override
  public String label() {
    return "exit";
  }

  @Override
  public Verdict examine() {
    List<Finding> findings = new ArrayList<>();
    boolean explained = false;
    for (Part part : patient.parts()) {
      Optional<ContainerStateTerminated> exit = patient.failure(part);
      if (exit.isPresent() && isOfEarlierHop(part, exit.get())) {
        explained = true;
      } else {
        exit.map(new Crash(patient, part)::explain).ifPresent(findings::add);
      }
    }
    if (findings.isEmpty() && (explained || patient.parts().stream().noneMatch(Part::hasRun))) {
      return new Verdict.Skipped(explained ? "it ends for the reason above" : "nothing has run");
    }
    int restarts = patient.parts().stream().mapToInt(part -> part.status().restartCount()).sum();
    return Verdict.of(findings, restarts == 0 ? "no restart" : "restarts so far: " + restarts);
  }

  private boolean isOfEarlierHop(Part part, ContainerStateTerminated exit) {
    return Part.neverBegan(exit)
        || new WrongCpu(patient, part).find().isPresent()
        || StartCheck.hookFailure(patient, part, exit).isPresent()
        || new ProbeCheck(patient).killed(part, exit).isPresent();
  }
}
