package kemudi.app.doctor.pods;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.json.JsonObject;
import kemudi.model.probe.ImageProbe;
import kemudi.model.workload.PodFacts;

/// Whether the node has each container's image, and whether that is the image which was meant.
record ImageCheck(Patient patient) implements Check {
  private static final Set<String> FAILURES =
      Set.of("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");

  @Override
  public String label() {
    return "image";
  }

  @Override
  public Verdict examine() {
    List<Finding> findings =
        patient.sight().each(patient.parts(), this::fault).stream()
            .flatMap(Optional::stream)
            .toList();
    return findings.isEmpty() && !patient.parts().stream().allMatch(Part::hasRun)
        ? new Verdict.Underway("no pull has failed")
        : Verdict.of(
            findings,
            Words.list(
                patient.parts().stream().map(part -> part.spec().image()).distinct().toList()));
  }

  private Optional<Finding> fault(Part part) {
    Optional<Finding> wrongCpu = new WrongCpu(patient, part).find();
    if (wrongCpu.isPresent()) {
      return wrongCpu;
    }
    return FAILURES.contains(part.waiting().reason())
        ? new PullFault(patient, part).find()
        : stale(part);
  }

  /// Docker's own images move under their tags all the time, and nobody here pushed them.
  static boolean couldBeStale(Part part) {
    String image = part.spec().image();
    return part.hasRun()
        && part.spec().imagePullPolicy().equals("IfNotPresent")
        && !image.contains("@")
        && !image.matches("(docker\\.io/)?(library/)?[^/]*");
  }

  private Optional<Finding> stale(Part part) {
    String image = part.spec().image();
    if (!couldBeStale(part) || PodFacts.isFinished(patient.pod())) {
      return Optional.empty();
    }
    return patient
        .registrySays(part)
        .filter(ImageProbe.Answer::moved)
        .map(
            answer ->
                patient.finding(
                    PodCode.IMAGE_STALE,
                    "Container %s runs %s, but %s now stands for %s. With imagePullPolicy IfNotPresent, node %s keeps the old image even for new pods."
                        .formatted(
                            part.name(),
                            part.status().imageID().replaceFirst(".*@", ""),
                            image,
                            answer.digest(),
                            patient.node()),
                    patient.workload().patch(part, JsonObject.of("imagePullPolicy", "Always"))));
  }
}
