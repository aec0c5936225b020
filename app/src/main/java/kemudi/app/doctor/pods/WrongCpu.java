package kemudi.app.doctor.pods;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.Node;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.ImageProbe;

/// An image that is built for another CPU. An index without the node's platform fails at the pull;
/// a single image is pulled, and fails when it is run.
record WrongCpu(Patient patient, Part part) {
  Optional<Finding> find() {
    Optional<ContainerStateTerminated> exit = patient.failure(part);
    boolean unmatched = part.waiting().message().contains("no match for platform");
    if (!unmatched && exit.isEmpty()) {
      return Optional.empty();
    }
    Optional<ImageProbe.Answer> answer =
        patient.registrySays(part).filter(each -> !each.platforms().isEmpty() && !each.moved());
    boolean foreign =
        answer.filter(each -> !each.platforms().contains(each.nodePlatform())).isPresent();
    List<String> words = exit.map(run -> patient.lastWords(part, run)).orElse(List.of());
    boolean unrunnable =
        words.stream()
            .anyMatch(line -> line.toLowerCase(Locale.ROOT).contains("exec format error"));
    // A foreign image that has said something else runs, by emulation or as a 32-bit one does.
    if (!unmatched && !unrunnable && !(foreign && words.isEmpty())) {
      return Optional.empty();
    }
    String image = part.spec().image();
    String platform =
        answer
            .map(ImageProbe.Answer::nodePlatform)
            .or(this::labelledPlatform)
            .orElse("the node's platform");
    String cause =
        foreign
            ? "Image %s is built for %s, but node %s is %s."
                .formatted(
                    image, Words.list(answer.orElseThrow().platforms()), patient.node(), platform)
            : unmatched
                ? "Image %s has no variant for %s.".formatted(image, platform)
                : "Container %s fails with \"exec format error\": its program in %s is not built for %s, or is a script without a #! line."
                    .formatted(part.name(), image, platform);
    return Optional.of(
        patient.finding(
            PodCode.IMAGE_WRONG_CPU,
            cause,
            "Build %s for %s, as with `docker build --platform`, and push it under a new tag."
                .formatted(image, platform)));
  }

  private Optional<String> labelledPlatform() {
    return Sight.ifSeen(() -> patient.sight().find(Node.TYPE, ObjectKey.cluster(patient.node())))
        .flatMap(node -> node)
        .map(node -> "linux/" + node.status().nodeInfo().architecture());
  }
}
