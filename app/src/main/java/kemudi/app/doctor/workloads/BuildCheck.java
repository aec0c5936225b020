package kemudi.app.doctor.workloads;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildStatus;
import kemudi.model.build.Builds;

/// Whether a build has given its image, or is getting there. A build that fails says why itself.
record BuildCheck(Build build) implements Check {
  /// By the reason of a failure, what to look at.
  private static final Map<String, String> REMEDIES =
      Map.of(
          "FetchSourceFailed",
              "Correct the source's URL and ref, or give the build a source secret",
          "InvalidContextDirectory", "Correct the source's contextDir",
          "ManageDockerfileFailed", "Correct the Dockerfile, or its dockerfilePath",
          "PullBuilderImageFailed",
              "Correct the name of the base image, or give the build a pull secret",
          "PushImageToRegistryFailed", "Correct the output, or give the build a push secret",
          "OutOfMemoryKilled", "Raise the build's resources.limits.memory",
          "DeadlineExceeded", "Raise completionDeadlineSeconds");

  static boolean hasFailed(Build build) {
    return Set.of(Builds.FAILED, Builds.ERROR).contains(build.status().phase());
  }

  @Override
  public String label() {
    return "build";
  }

  @Override
  public Verdict examine() {
    BuildStatus status = build.status();
    Suspect suspect = Suspect.of(build);
    String why = Words.sentence(status.message());
    if (hasFailed(build)) {
      return Verdict.broken(
          WorkloadCode.BUILD_FAILED.at(
              suspect,
              "Build %s has failed (%s): %s".formatted(build.name(), status.reason(), why),
              "%s, and build again. `%s` shows the whole log."
                  .formatted(
                      REMEDIES.getOrDefault(status.reason(), "Mend that"),
                      Shell.command(
                          List.of(
                              "kubectl",
                              "-n",
                              build.namespace(),
                              "logs",
                              Builds.podKey(build).name())))));
    } else if (status.phase().equals(Builds.NEW) && !status.reason().isEmpty()) {
      return Verdict.broken(
          WorkloadCode.BUILD_BLOCKED.at(
              suspect,
              "Build %s cannot start (%s): %s".formatted(build.name(), status.reason(), why),
              "Mend that, and " + suspect + " starts by itself."));
    }
    String phase = "it is " + status.phase().toLowerCase(Locale.ROOT);
    return Builds.hasEnded(build) ? new Verdict.Sound(phase) : new Verdict.Underway(phase);
  }
}
