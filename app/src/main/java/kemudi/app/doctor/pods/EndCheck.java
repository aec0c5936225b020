package kemudi.app.doctor.pods;

import java.util.ArrayList;
import java.util.List;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.PodStatus;

/// How a pod that has ended for good came to do so.
record EndCheck(Patient patient) implements Check {
  @Override
  public String label() {
    return "end";
  }

  @Override
  public Verdict examine() {
    PodStatus status = patient.pod().status();
    if (status.phase().equals("Succeeded")) {
      return new Verdict.Sound("it has succeeded");
    }
    String why = Words.sentence(status.message());
    return switch (status.reason()) {
      case "" -> byContainers();
      case "Evicted" ->
          Verdict.broken(
              why.contains("node was low")
                  ? patient.finding(
                      PodCode.EVICTED_BY_NODE,
                      "Node %s evicted the pod. %s".formatted(patient.node(), why),
                      why.contains("resource: memory")
                          ? "Give the pods on "
                              + patient.node()
                              + " memory requests that match their use, or add a node."
                          : "Free space on the disk that holds the data folder of "
                              + patient.node()
                              + ".")
                  : patient.finding(
                      PodCode.STORAGE_LIMIT_PASSED,
                      "The pod was evicted for writing more than it may. " + why,
                      "Raise that limit in "
                          + patient.workload()
                          + ", or give it a claim to write to."));
      case "DeadlineExceeded" ->
          Verdict.broken(
              patient.finding(
                  PodCode.DEADLINE_PASSED,
                  "The pod was ended after its activeDeadlineSeconds of %d."
                      .formatted(patient.pod().spec().activeDeadlineSecondsOr(0)),
                  patient.workload().patch(Patches.without("activeDeadlineSeconds"))));
      default ->
          Verdict.broken(
              patient.finding(
                  PodCode.POD_REJECTED,
                  "Node %s turned the pod away (%s). %s"
                      .formatted(patient.node(), status.reason(), why),
                  "Change what it objects to in "
                      + patient.workload()
                      + ". A pod that sets nodeName passes the scheduler by."));
    };
  }

  private Verdict byContainers() {
    List<Finding> findings = new ArrayList<>();
    for (Check check :
        List.of(
            new ImageCheck(patient),
            new StartCheck(patient),
            new ProbeCheck(patient),
            new ExitCheck(patient))) {
      if (check.examine() instanceof Verdict.Broken(var found)) {
        findings.addAll(found);
      }
    }
    if (findings.isEmpty()) {
      findings.add(
          patient.finding(
              PodCode.CONTAINER_CRASHED,
              "The pod has failed, and its containers were lost, as when their machine restarts.",
              patient.suspect().kubectl("delete")));
    }
    return new Verdict.Broken(findings);
  }
}
